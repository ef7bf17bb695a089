import { defineObject, defineRules, integer, OPEN, string } from '../support/crds.ts';

const withMetadata = (metadata) => ({ metadata: { name: 'sample', ...metadata } });
const embedded = { type: 'object', 'x-kubernetes-embedded-resource': true, ...OPEN };
const createEmbeddedResource = (overrides) => ({ apiVersion: 'v1', kind: 'Thing', ...overrides });
const owner = { apiVersion: 'v1', kind: 'Thing', name: 'a', uid: 'b' };
const status = defineObject(
  { phase: { ...string, enum: ['Ready'] }, inner: embedded },
  { required: ['phase'], ...defineRules("self.phase != ''") },
);

export const RESOURCE_CASES = {
  'a root without properties allows only apiVersion, kind and metadata': {
    root: { type: 'object' },
    valid: [{}],
    unknown: [
      { spec: {} },
      { status: {} },
      withMetadata({ lables: {} }),
      withMetadata({ ownerReferences: [{ ...owner, other: 1 }] }),
    ],
  },
  'preserve-unknown-fields at the root does not apply to metadata': {
    root: { type: 'object', ...OPEN },
    valid: [{ anything: { at: 'all' } }],
    unknown: [withMetadata({ other: 1 })],
  },
  names: {
    root: { type: 'object' },
    valid: [
      withMetadata({ name: `a.b-c.${'d'.repeat(200)}` }),
      { metadata: { generateName: 'a-' } },
      withMetadata({ name: '', generateName: 'a' }),
    ],
    invalid: [
      ...['Capital', 'a_b', 'a..b', 'a-', 'a'.repeat(254), 7, '', null].map((name) => withMetadata({ name })),
      withMetadata({ generateName: 'a.' }),
      { metadata: null },
      { metadata: undefined },
    ],
  },
  'labels, annotations, finalizers and owners': {
    root: { type: 'object' },
    valid: [
      withMetadata({
        labels: { 'a.b/C_d': 'E.f', empty: '', none: null, [`${'p'.repeat(253)}/${'n'.repeat(63)}`]: 'v' },
        annotations: { 'A.b/c': 'any text\n' },
      }),
      withMetadata({
        labels: null,
        creationTimestamp: null,
        finalizers: ['a/b', 'a/b'],
        ownerReferences: [owner],
        generation: -1,
      }),
    ],
    invalid: [
      ...[
        { 'A.b/c': 'v' },
        { 'a/b/c': 'v' },
        { ['n'.repeat(64)]: 'v' },
        { [`${'p'.repeat(254)}/n`]: 'v' },
        { a: 'b c' },
        { a: 1 },
      ].map((labels) => withMetadata({ labels })),
      withMetadata({ annotations: { a: true } }),
      withMetadata({ finalizers: ['orphan', 'foregroundDeletion'] }),
      withMetadata({ ownerReferences: [{ ...owner, uid: '' }] }),
      withMetadata({ ownerReferences: [{ ...owner, kind: 'Event' }] }),
      withMetadata({ creationTimestamp: '2024-01-02' }),
    ],
  },
  'a cluster-scoped object ignores its namespace': {
    scope: 'Cluster',
    root: { type: 'object' },
    valid: [withMetadata({ namespace: 'Not A Name' })],
    invalid: [withMetadata({ namespace: 1 })],
  },
  'a CRD can constrain metadata.name, and a matching generateName passes': {
    root: defineObject(
      { metadata: defineObject({ name: { ...string, pattern: '^app-', maxLength: 12 } }) },
      defineRules("!self.metadata.name.endsWith('-old')"),
    ),
    valid: [
      withMetadata({ name: 'app-a' }),
      { metadata: { generateName: 'app-' } },
      withMetadata({ name: '', generateName: 'app-' }),
    ],
    invalid: [
      withMetadata({ name: 'web' }),
      withMetadata({ name: 'app-much-too-long' }),
      withMetadata({ name: 'app-a-old' }),
    ],
  },
  'embedded resources': {
    spec: embedded,
    valid: [
      createEmbeddedResource({ data: 1 }),
      createEmbeddedResource({ metadata: { name: 'A b:c' } }),
      createEmbeddedResource({ metadata: null }),
    ],
    invalid: [
      { kind: 'Thing' },
      createEmbeddedResource({ apiVersion: 'a/b/c' }),
      createEmbeddedResource({ kind: '1' }),
      createEmbeddedResource({ metadata: { name: '..' } }),
      createEmbeddedResource({ metadata: { labels: { a: 'b c' } } }),
    ],
    unknown: [createEmbeddedResource({ metadata: { other: 1 } })],
  },
  'status is an ordinary field without the subresource': {
    root: defineObject({ status }),
    valid: [{ status: { phase: 'Ready' } }],
    invalid: [{ status: {} }, { status: { phase: 'Other' } }],
  },
  'with the subresource, status is checked only for unknown fields and decoding errors': {
    subresources: { status: {} },
    root: defineObject({ status }, defineRules('!has(self.status)')),
    valid: [{ status: {} }, { status: 'text' }, { status: { phase: 1, inner: {} } }],
    invalid: [{ status: { inner: { kind: 1 } } }],
    unknown: [{ status: { other: 1 } }, { status: { phase: { other: 1 } } }],
  },
  'a required status with the subresource rejects every create': {
    subresources: { status: {} },
    root: defineObject({ status: defineObject({}) }, { required: ['status'] }),
    invalid: [{}, { status: {} }],
  },
  'the scale subresource bounds the replicas': {
    subresources: { scale: { specReplicasPath: '.spec.count', statusReplicasPath: '.status.count' } },
    root: defineObject({ spec: defineObject({ count: integer }), status: defineObject({ count: integer }) }),
    valid: [{ spec: { count: 0 } }, { spec: { count: null } }],
    invalid: [{ spec: { count: -1 } }, { status: { count: 2 ** 31 } }],
  },
};
