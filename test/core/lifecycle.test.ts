import { expect, test } from 'vitest';
import { SchemaStore } from '../../src/core/manifest/store.ts';

const SCHEMA_PATHS = [
  'batch/cronjob_v1.json',
  'networking.k8s.io/ingress_v1.json',
  'config.example.com/ingress_v1.json',
  'flowcontrol.apiserver.k8s.io/flowschema_v1beta3.json',
  'resource.k8s.io/resourceclaim_v1beta1.json',
];
const provider = { find: async () => undefined, list: async () => SCHEMA_PATHS, describe: () => 'the catalog' };

test.for([
  ['batch/v1beta1 CronJob', undefined, 'was removed in Kubernetes 1.25; use batch/v1'],
  ['batch/v1beta1 CronJob', 25, 'was removed in Kubernetes 1.25; use batch/v1'],
  ['extensions/v1beta1 Ingress', 34, 'was removed in Kubernetes 1.22; use networking.k8s.io/v1'],
  ['extensions/v1beta1 Deployment', undefined, 'was removed in Kubernetes 1.16; use apps/v1'],
  [
    'policy/v1beta1 PodSecurityPolicy',
    34,
    'was removed in Kubernetes 1.25; use Pod Security Admission or an admission policy',
  ],
  ['networking.k8s.io/v1alpha1 ClusterCIDR', 34, 'was removed in Kubernetes 1.29, with no replacement'],
  [
    'flowcontrol.apiserver.k8s.io/v1beta1 FlowSchema',
    27,
    'was removed in Kubernetes 1.26; use flowcontrol.apiserver.k8s.io/v1beta3',
  ],
  ['resource.k8s.io/v1 ResourceClaim', 32, 'needs Kubernetes 1.34 or later; it also exists in resource.k8s.io/v1beta1'],
  [
    'resource.k8s.io/v1 ResourceClaim',
    undefined,
    'needs Kubernetes 1.34 or later; it also exists in resource.k8s.io/v1beta1',
  ],
  ['resource.k8s.io/v1alpha3 DeviceClass', 30, 'needs Kubernetes 1.31 or later, before 1.34'],
])('%s in release %s %s', async ([name, release, reason]) => {
  const [group, version, kind] = name.split(/[/ ]/);
  const lookup = await new SchemaStore(async () => [provider], release).find({ group, version, kind });
  expect(lookup).toMatchObject({ code: 'missing-schema', message: `${name} ${reason}` });
});

test.for([
  ['flowcontrol.apiserver.k8s.io/v1beta2 FlowSchema', 22],
  ['resource.k8s.io/v1alpha3 DeviceClass', undefined],
  ['batch/v2 CronJob', 34],
])('%s is not called removed in release %s', async ([name, release]) => {
  const [group, version, kind] = name.split(/[/ ]/);
  const { message } = await new SchemaStore(async () => [provider], release).find({ group, version, kind });
  expect(message).toContain(`no schema for ${name}; looked in the catalog`);
});
