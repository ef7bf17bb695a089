/** The shape of ObjectMeta, which the API server validates (`ValidateObjectMeta`) regardless of the kind's schema. */

import { hasMaxSize, hasMinSize, type JsonType, matchesTrustedPattern, satisfiesBound } from '../condition/keywords.ts';
import { among, and, type Condition, member, not, or, some, unlessNull } from '../condition/logic.ts';
import { asList, asObject } from '../json.ts';
import type { MetadataRules, NameRule } from '../kubernetes/built-in.ts';
import { DNS_LABEL, DNS_SUBDOMAIN, TIME_MESSAGE, TIME_PATTERN } from '../pattern/grammars.ts';
import { ANNOTATION_BYTES, ANNOTATION_KEY, LABEL_KEY, LABEL_VALUE } from '../pattern/names.ts';
import { toGrammarCondition } from './formats.ts';
import { countUtf8Bytes } from './full-formats.ts';
import { createShape, type Field, type Shape } from './shape.ts';

const { raw } = String;

/** The conditions on `name` and `generateName` for each name rule. All accept the empty string, which means unset. */
const NAME_RULES = {
  subdomain: {
    name: and(
      matchesTrustedPattern(`^(${DNS_SUBDOMAIN})?$`, 'must be a lower-case DNS subdomain'),
      hasMaxSize('string', 253),
    ),
    prefix: and(
      matchesTrustedPattern(`^(${DNS_SUBDOMAIN}-*)?$`, 'must start a lower-case DNS subdomain'),
      hasMaxSize('string', 254),
    ),
  },
  label: {
    name: and(matchesTrustedPattern(`^(${DNS_LABEL})?$`, 'must be a lower-case DNS label'), hasMaxSize('string', 63)),
    prefix: and(
      matchesTrustedPattern(`^(${DNS_LABEL}-*)?$`, 'must start a lower-case DNS label'),
      hasMaxSize('string', 64),
    ),
  },
  segment: {
    name: matchesTrustedPattern(raw`^(\.*[^./%][^/%]*|\.\.\.+)?$`, "must not be '.' or '..', nor hold '/' or '%'"),
    prefix: matchesTrustedPattern('^[^/%]*$', "must not hold '/' or '%'"),
  },
} as const satisfies Record<NameRule, unknown>;

/** Returns the shape of a value that the API server decodes into a Go type before schema validation. */
export function createDecodedShape(type: JsonType, parts?: Partial<Shape>): Shape {
  return createShape({ types: [type], decodedEarly: true, ...parts });
}

const defineField = (shape: Shape, description?: string): Field => ({ description, shape });
const defineString = (constraints: Condition): Shape => createDecodedShape('string', { constraints });
const defineList = (item: Shape, parts?: Partial<Shape>): Shape =>
  createDecodedShape('array', { items: defineField(item), ...parts });
const defineStruct = (fields: Record<string, Shape>, parts?: Partial<Shape>): Shape =>
  createDecodedShape('object', {
    fields: new Map(Object.entries(fields).map(([name, shape]) => [name, defineField(shape)])),
    ...parts,
  });

const STRING = defineString(true);
const NON_EMPTY_STRING = defineString(hasMinSize('string', 1));
const BOOLEAN = createDecodedShape('boolean');
const TIME = defineString(matchesTrustedPattern(TIME_PATTERN, TIME_MESSAGE));

const QUALIFIED_NAME = defineString(toGrammarCondition(LABEL_KEY));
const LABELS = createDecodedShape('object', {
  keys: defineField(QUALIFIED_NAME),
  values: defineField(defineString(toGrammarCondition(LABEL_VALUE))),
});
const ANNOTATIONS = createDecodedShape('object', {
  keys: defineField(defineString(toGrammarCondition(ANNOTATION_KEY))),
  values: defineField(defineString(hasMaxSize('string', ANNOTATION_BYTES))),
  serverChecks: [
    {
      holds: (annotations) => countUtf8Bytes(Object.entries(asObject(annotations)).flat().join('')) <= ANNOTATION_BYTES,
      message: `must have at most ${ANNOTATION_BYTES} bytes in all`,
    },
  ],
});
const FINALIZERS = defineList(QUALIFIED_NAME, {
  checks: [
    {
      condition: not(and(some('items', among(['orphan'])), some('items', among(['foregroundDeletion'])))),
      message: 'orphan and foregroundDeletion cannot both be set',
    },
  ],
});
const OWNER = defineStruct(
  {
    apiVersion: defineString(matchesTrustedPattern('^([^/]*/)?[^/]+$', 'must be a version, or a group and a version')),
    blockOwnerDeletion: BOOLEAN,
    controller: BOOLEAN,
    kind: NON_EMPTY_STRING,
    name: NON_EMPTY_STRING,
    uid: NON_EMPTY_STRING,
  },
  {
    required: new Set(['apiVersion', 'kind', 'name', 'uid']),
    checks: [
      {
        condition: not(and(member('apiVersion', among(['v1']), false), member('kind', among(['Event']), false))),
        message: 'an Event cannot be an owner',
      },
    ],
  },
);
const OWNERS = defineList(OWNER, {
  serverChecks: [
    {
      holds: (owners) => asList(owners).filter((owner) => asObject(owner).controller).length <= 1,
      message: 'only one owner can be the controller',
    },
  ],
});
const MANAGED_FIELDS = defineStruct(
  {
    apiVersion: STRING,
    fieldsType: STRING,
    fieldsV1: createShape({ open: true }),
    manager: STRING,
    operation: STRING,
    subresource: STRING,
    time: TIME,
  },
  { nullable: true },
);

const objectMetaCache = new Map<string, Shape>();

export function getObjectMetaShape(options: MetadataRules): Shape {
  const key = `${options.names} ${options.namespaced} ${options.stored}`;
  return objectMetaCache.getOrInsertComputed(key, () => createObjectMeta(options));
}

function createObjectMeta({ names, namespaced, stored }: MetadataRules): Shape {
  const { name, prefix } = NAME_RULES[names];
  const isNonEmpty = (key: string): Condition =>
    member(key, unlessNull(hasMinSize('string', 1), false, 'string'), false);
  const fields: Record<string, Field> = {
    annotations: defineField(ANNOTATIONS, 'Free-form text that tools attach to the object.'),
    creationTimestamp: defineField(TIME),
    deletionGracePeriodSeconds: defineField(createDecodedShape('integer')),
    deletionTimestamp: defineField(TIME),
    finalizers: defineField(FINALIZERS, 'Names of what must finish before the object is deleted.'),
    generateName: defineField(
      createDecodedShape('string', { constraints: prefix, presence: 'omitted' }),
      'A prefix from which the server makes a unique name, if none is given.',
    ),
    generation: defineField(createDecodedShape('integer', { constraints: stored || satisfiesBound('minimum', 0) })),
    labels: defineField(LABELS, 'Keys and values by which selectors find the object.'),
    managedFields: defineField(defineList(MANAGED_FIELDS)),
    name: defineField(
      createDecodedShape('string', { constraints: name, presence: stored ? 'generated' : 'omitted' }),
      'Unique among the objects of this kind in the namespace.',
    ),
    namespace: defineField(
      createDecodedShape('string', { constraints: !namespaced || NAME_RULES.label.name, presence: 'omitted' }),
      'The namespace that holds the object.',
    ),
    ownerReferences: defineField(OWNERS, 'The object is deleted once all of these are.'),
    resourceVersion: defineField(STRING),
    selfLink: defineField(STRING),
    uid: defineField(STRING),
  };
  const nameCheck = {
    condition: or(isNonEmpty('name'), isNonEmpty('generateName')),
    message: 'name or generateName is required',
  };
  return createDecodedShape('object', { fields: new Map(Object.entries(fields)), checks: stored ? [nameCheck] : [] });
}
