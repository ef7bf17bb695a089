/**
 * Verdicts that require `validate`, because JSON Schema cannot express them. As with index.ts, the unit tests check
 * schemacat against these cases, and the integration tests check the cases against a real API server.
 */

import {
  buildCrd,
  buildManifest,
  defineList,
  defineMap,
  defineObject,
  defineRules,
  INT_OR_STRING,
  integer,
  OPEN,
  string,
} from '../support/crds.ts';

const splitLines = (text) => text.trim().split(/\s*\n\s*/);
const boundedString = { ...string, maxLength: 40 };
const createBoundedList = (items, options) => defineList(items, { maxItems: 6, ...options });
const SET_LIST = { 'x-kubernetes-list-type': 'set' };
const MAP_LIST_BY_NAME = { 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['name'] };
const createMapList = (fields) =>
  createBoundedList(defineObject({ name: boundedString, ...fields }, { required: ['name'] }), MAP_LIST_BY_NAME);
const createFieldPair = (schema, rule) => defineObject({ a: schema, b: schema }, defineRules(rule));

/** Rules that are true if `self` is `a-b`. */
const PASSING_RULES = splitLines(`
  self.charAt(1) == '-' && self.indexOf('b') == 2 && self.lastIndexOf('x') == -1 && self.substring(1, 2) == '-'
  self.replace('-', '+').upperAscii() == 'A+B' && ' a '.trim() == 'a'
  'a,b,c'.split(',', 2) == ['a', 'b,c'] && 'é😀'.size() == 2 && '%s has %d'.format([self, 2]) == 'a-b has 2'
  self.find('[b-z]') == 'b' && self.findAll('[a-z]') == ['a', 'b'] && self.matches('(?i)^A')
  [1, 2, 2].isSorted() && [1, 2].sum() == 3 && [2, 1].min() == 1 && [1, 2].max() == 2 && [1, 2].indexOf(2) == 1
  sets.contains([1, 2], [2]) && sets.intersects([1], [1, 3]) && sets.equivalent([1, 1], [1])
  [5, 6].all(i, v, v - i == 5) && {'a': 1}.exists(k, v, k == 'a' && v == 1) && [1, 2].existsOne(i, v, v == 2)
  [1, 2].transformList(i, v, i + v) == [1, 3] && {'a': 1}.transformMap(k, v, v + 1) == {'a': 2}
  {'a': 1}[?'b'].orValue(2) == 2 && optional.of(1).optMap(n, n + 1).value() == 2 && !optional.none().hasValue()
  7 / 2 == 3 && -7 % 2 == -1 && 7.0 / 2.0 == 3.5 && 1 < 1.5 && int(1.9) == 1 && string(2u) == '2'
  url('https://a.example:80/p?q=1').getHostname() == 'a.example' && url('/p?q=1').getQuery() == {'q': ['1']}
  !isURL(self) && url('https://[::1]:80/').getPort() == '80'
  ip('10.0.0.1').family() == 4 && ip('::1').isLoopback() && !isIP('01.0.0.1') && !ip.isCanonical('2001:DB8::1')
  cidr('10.0.0.0/8').containsIP('10.1.1.1') && cidr('10.1.0.0/8').masked() == cidr('10.0.0.0/8') && !isCIDR('::1')
  quantity('1Gi').isGreaterThan(quantity('1G')) && quantity('500m').add(quantity('1.5')) == quantity('2')
  quantity('1k').asInteger() == 1000 && !quantity('1m').isInteger() && !isQuantity('1K')
  semver('1.2.3').isLessThan(semver('1.10.0')) && semver('1.0.0-rc.1').isLessThan(semver('1.0.0')) && !isSemver('v1')
  !format.dns1123Label().validate(self).hasValue() && format.named('uuid').value().validate(self).hasValue()
  duration('1h30m') > duration('89m') && timestamp('2020-01-01T00:00:00Z') + duration('24h') == timestamp('2020-01-02T00:00:00Z')
  timestamp('2020-01-01T01:00:00+02:00').getFullYear() == 2019 && bytes('é').size() == 2
  timestamp('2020-01-01T00:00:00.000000001Z') > timestamp('2020-01-01T00:00:00Z') && duration('2000000h1ns') > duration('2000000h')
  timestamp('2020-01-01T00:00:00.0000000019Z') == timestamp('2020-01-01T1:00:00,000000001+01:00')
  timestamp('2020-01-02T00:00:00+24:00') == timestamp('2020-01-01T01:00:00+00:60')
  timestamp(0) + duration('1ns') - timestamp(0) == duration('1ns') && duration('-1us') + timestamp(0) == timestamp(0) - duration('1000ns')
  duration('-0.5s') + duration('0.25s') == duration('-250ms') && int(duration('1s') - duration('1ns')) == 999999999
  int(timestamp(0) - duration('1ns')) == -1 && int(timestamp('9999-12-31T23:59:59.999999999Z')) == 253402300799
  string(timestamp('2020-01-01T00:00:00.000000100Z')) == '2020-01-01T00:00:00.0000001Z' && string(timestamp(10)) == '1970-01-01T00:00:10Z'
  string(timestamp('2020-01-01T00:00:00-03:30') + duration('1us')) == '2020-01-01T00:00:00.000001-03:30'
  string(timestamp('2020-01-01T00:00:00+00:00')) == '2020-01-01T00:00:00Z'
  string(duration('1ns')) == '0.000000001s' && string(duration('-1h0.1s')) == '-3600.1s' && string(duration('0')) == '0s'
  '%s %s'.format([timestamp(0), duration('1us')]) == '1970-01-01T00:00:00Z 0.000001s'
  '%s %s'.format([[timestamp(0)], [duration('1s')]]) == '[timestamp("1970-01-01T00:00:00Z")] [duration("1s")]'
  [timestamp('2020-03-01T00:30:59.9999+02:00')].all(t, [t.getMonth(), t.getDate(), t.getDayOfMonth(), t.getDayOfYear(), t.getDayOfWeek()] == [1, 29, 28, 59, 6])
  [timestamp('2020-03-01T00:30:59.9999+02:00')].all(t, [t.getHours(), t.getMinutes(), t.getSeconds(), t.getMilliseconds()] == [22, 30, 59, 999])
  [timestamp('2020-03-29T01:00:00Z')].all(t, t.getHours('Europe/Oslo') == 3 && (t - duration('1ns')).getHours('Europe/Oslo') == 1 && t.getDayOfWeek('') == 0)
  timestamp(0).getFullYear('-00:01') == 1969 && timestamp(0).getMinutes('5:45') == 45 && timestamp(0).getDate('+25:00') == 2
  timestamp(0).getSeconds('Africa/Monrovia') == 30 && timestamp('0050-12-31T00:00:00Z').getDayOfYear() == 364
  [duration('-1h30m0.0015s')].all(d, [d.getHours(), d.getMinutes(), d.getSeconds(), d.getMilliseconds()] == [-1, -90, -5400, -5400001])
  [[timestamp(0) + duration('1ns'), timestamp(0)]].all(l, !l.isSorted() && l.min() == timestamp(0) && l.indexOf(timestamp(0)) == 1)
  [duration('2000000h'), duration('1ns')].sum() == [duration('2000000h'), duration('2000000h1ns')].max()
  type(timestamp(0)) == google.protobuf.Timestamp && type(duration('1s')) == google.protobuf.Duration
  !optional.ofNonZeroValue(duration('0s')).hasValue() && !optional.ofNonZeroValue(timestamp('0001-01-01T00:00:00Z')).hasValue()
  int(self) > 0 || true`);

/** Rules that are false, or evaluate to an error, if `self` is `a-b`. */
const FAILING_RULES = splitLines(`
  int(self) > 0
  !(int(self) > 0)
  9223372036854775807 + self.size() > 0
  1 / (self.size() - 3) == 0
  self.split('-')[2] != 'x'
  {'a': 1}[self] != 2
  self.substring(4) == ''
  url(self).getScheme() == ''
  quantity(self).isInteger()
  timestamp(253402300797 + size(self)) > timestamp(0)
  timestamp('9999-12-31T23:59:59.999999999Z') + duration('1ns') > timestamp(0)
  timestamp('2300-01-01T00:00:00Z') - timestamp(0) > duration('0s')
  duration('2000000h') + duration('2000000h') > duration('0s')
  timestamp(0).getHours('EUROPE/OSLO') >= 0
  timestamp(0).getHours('PST') >= 0
  timestamp(0).getHours('+0200') >= 0
  timestamp(0).getHours('a:b') >= 0
  duration(self) > duration('0s')`);

const createExpressionCase = (isValid) => (rule) => [
  `${rule} ${isValid ? 'holds' : 'fails'}`,
  { spec: { ...boundedString, ...defineRules(rule) }, [isValid ? 'valid' : 'invalid']: ['a-b'] },
];

/** Each `valid` or `invalid` entry is a value of `spec`. */
const CREATES = {
  ...Object.fromEntries([
    ...PASSING_RULES.map(createExpressionCase(true)),
    ...FAILING_RULES.map(createExpressionCase(false)),
  ]),
  'a rule compares two fields': {
    spec: createFieldPair(integer, 'self.a <= self.b'),
    valid: [{ a: 1, b: 1 }],
    invalid: [{ a: 9, b: 1 }, { a: 1 }],
  },
  'an integer in a field of type number is a double': {
    spec: createFieldPair({ type: 'number' }, 'self.a / self.b == 0.5'),
    valid: [{ a: 1, b: 2 }],
    invalid: [{ a: 1, b: 3 }],
  },
  'an int-or-string has the type of its value': {
    spec: createFieldPair({ ...INT_OR_STRING, maxLength: 9 }, 'type(self.a) == int && type(self.b) == string'),
    valid: [{ a: 1, b: '1' }],
    invalid: [{ a: 1, b: 1 }],
  },
  'date-time fields are compared as instants': {
    spec: createFieldPair({ ...boundedString, format: 'date-time' }, 'self.a < self.b'),
    valid: [{ a: '2020-01-01T02:00:00+03:00', b: '2020-01-01T00:00:00Z' }],
    invalid: [{ a: '2020-01-01T00:00:00Z', b: '2020-01-01T02:00:00+03:00' }],
  },
  'timestamp() rejects an invalid day, an invalid offset and an instant before year 1': {
    spec: { ...boundedString, ...defineRules('timestamp(self) != timestamp(0)') },
    valid: ['2020-02-29T00:00:00Z', '0001-01-01T00:00:00Z', '0000-12-31T23:59:00-00:01'],
    invalid: ['2020-02-30T00:00:00Z', '2020-01-01T00:00:00+25:00', '0001-01-01T00:00:00+00:01'],
  },
  'date-time fields have nanosecond precision': {
    spec: createFieldPair({ ...boundedString, format: 'date-time' }, 'self.a < self.b'),
    valid: [{ a: '2030-01-01T00:00:00.000000001Z', b: '2030-01-01T00:00:00.000000002Z' }],
    invalid: [
      { a: '2030-01-01T00:00:00.000000002Z', b: '2030-01-01T00:00:00.000000001Z' },
      { a: '2030-01-01T00:00:00.0000000001Z', b: '2030-01-01T00:00:00.0000000002Z' },
    ],
  },
  'a date-time that passes its format but not the timestamp parser fails only a rule that reads it': {
    spec: createFieldPair({ ...boundedString, format: 'date-time' }, 'self.a > timestamp(0) || self.a < timestamp(0)'),
    valid: [{ a: '2030-01-01T00:00:00Z', b: '2030-01-01t00:00:00z' }, { a: '0000-01-01T00:00:00Z' }],
    invalid: [{ a: '2030-01-01t00:00:00z' }, { a: '2030-01-01T00:00:00+25:00' }],
  },
  'a field of format byte is decoded from base64': {
    spec: createFieldPair({ ...boundedString, format: 'byte' }, 'size(self.a) == size(self.b) + 1'),
    valid: [{ a: 'YWI=', b: 'YQ==' }],
    invalid: [{ a: 'YQ==', b: 'YQ==' }],
  },
  'sets are equal in any order': {
    spec: createFieldPair(createBoundedList(integer, SET_LIST), 'self.a == self.b'),
    valid: [{ a: [1, 2], b: [2, 1] }],
    invalid: [{ a: [1, 2], b: [1, 3] }],
  },
  'atomic lists are equal only in the same order': {
    spec: createFieldPair(createBoundedList(integer), 'self.a == self.b'),
    valid: [{ a: [1, 2], b: [1, 2] }],
    invalid: [{ a: [1, 2], b: [2, 1] }],
  },
  'a map list rejects duplicate keys': {
    spec: createMapList({ size: integer }),
    valid: [[{ name: 'a' }, { name: 'b' }]],
    invalid: [[{ name: 'a' }, { name: 'a', size: 1 }]],
  },
};

const makeImmutable = (schema) => ({ ...schema, ...defineRules('self == oldSelf') });
const shortString = { ...string, maxLength: 3 };

/** Each entry is `[oldSpec, newSpec]`. `oldSpec` may be invalid under the current schema. */
const UPDATES = {
  'an immutable field may be set, and removed, but not changed': {
    spec: defineObject({ a: makeImmutable(boundedString), b: integer }),
    valid: [
      [{ a: 'x' }, { a: 'x', b: 1 }],
      [{ b: 1 }, { a: 'x' }],
      [{ a: 'x' }, { b: 1 }],
    ],
    invalid: [[{ a: 'x' }, { a: 'y' }]],
  },
  'defaults apply to the old object': {
    spec: defineObject({ a: makeImmutable({ ...boundedString, default: 'x' }), b: integer }),
    valid: [[{ b: 1 }, { a: 'x' }]],
    invalid: [[{ b: 1 }, { a: 'y' }]],
  },
  'a rule with optionalOldSelf runs without an old value': {
    spec: defineObject({
      a: { ...integer, ...defineRules({ rule: 'self > oldSelf.orValue(5)', optionalOldSelf: true }) },
      b: integer,
    }),
    valid: [[{ a: 1 }, { a: 2 }]],
    invalid: [[{ b: 1 }, { a: 2 }]],
  },
  'the items of a map list are matched by key': {
    spec: createMapList({ size: makeImmutable(integer) }),
    valid: [
      [
        [{ name: 'a', size: 1 }],
        [
          { name: 'b', size: 2 },
          { name: 'a', size: 1 },
        ],
      ],
    ],
    invalid: [
      [
        [{ name: 'a', size: 1 }],
        [
          { name: 'b', size: 1 },
          { name: 'a', size: 2 },
        ],
      ],
    ],
  },
  'an unchanged invalid value is ratcheted': {
    spec: defineObject({ a: shortString, b: integer, c: { ...integer, ...defineRules('self > 0') } }),
    valid: [
      [
        { a: 'long', c: 0 },
        { a: 'long', b: 1, c: 0 },
      ],
    ],
    invalid: [
      [{ a: 'long' }, { a: 'longer' }],
      [{ c: 0 }, { c: -1 }],
    ],
  },
  'an item of an atomic list is ratcheted only if the whole list is unchanged': {
    spec: defineObject({ a: createBoundedList(shortString), b: integer }),
    valid: [[{ a: ['long'] }, { a: ['long'], b: 1 }]],
    invalid: [[{ a: ['long'] }, { a: ['long', 'x'] }]],
  },
  'rules can read the default of status': {
    root: defineObject(
      { spec: defineObject({ a: integer }), status: defineObject({ ready: integer }, { default: { ready: 0 } }) },
      defineRules('self.spec.a >= oldSelf.spec.a + self.status.ready'),
    ),
    subresources: { status: {} },
    valid: [[{ a: 1 }, { a: 2 }]],
    invalid: [[{ a: 1 }, { a: 0 }]],
  },
  'a transition rule is not ratcheted': {
    spec: defineObject({ a: { ...integer, ...defineRules('self > oldSelf') }, b: integer }),
    valid: [[{ a: 1 }, { a: 2 }]],
    invalid: [[{ a: 1 }, { a: 1, b: 1 }]],
  },
};

const toCases = (prefix, table, toSample) =>
  Object.entries(table).map(([name, { valid = [], invalid = [], ...options }], index) => {
    const kind = `${prefix}${index}`;
    const createManifest = (value) => buildManifest({ spec: value }, kind);
    const createSample = (isValid) => (value) => ({ ...toSample(value, createManifest), valid: isValid });
    return {
      name,
      crd: buildCrd(kind, options),
      samples: [...valid.map(createSample(true)), ...invalid.map(createSample(false))],
    };
  });

export const CREATE_CASES = toCases('Create', CREATES, (value, createManifest) => ({
  manifest: createManifest(value),
}));

export const UPDATE_CASES = toCases('Update', UPDATES, ([old, value], createManifest) => ({
  old: createManifest(old),
  manifest: createManifest(value),
}));

const createCrdWithSpec = (spec) => buildCrd('Invalid', { spec });
const createEditedCrd = (edit) => {
  const copy = structuredClone(buildCrd('Invalid', { versions: ['v1', 'v2'] }));
  edit(copy);
  return copy;
};

/** CRDs that the API server rejects, as `[description, crd, suffix of the invalid field's path]`. */
export const INVALID_CRDS = [
  [
    'a name that is not plural.group',
    createEditedCrd((definition) => (definition.metadata.name = 'other.example.com')),
    'metadata.name',
  ],
  [
    'two storage versions',
    createEditedCrd((definition) => (definition.spec.versions[1].storage = true)),
    'spec.versions',
  ],
  [
    'a webhook with no URL',
    createEditedCrd((definition) => (definition.spec.conversion = { strategy: 'Webhook' })),
    'clientConfig',
  ],
  ['a field with no type', createCrdWithSpec(defineObject({ a: {} })), 'a.type'],
  ['a list with no items', createCrdWithSpec({ type: 'array' }), 'items'],
  [
    'both properties and additionalProperties',
    createCrdWithSpec({ ...defineMap(string), properties: { a: string } }),
    'additionalProperties',
  ],
  ['a type inside a junctor', createCrdWithSpec({ ...OPEN, anyOf: [string, integer] }), 'type'],
  ['uniqueItems', createCrdWithSpec(defineList(string, { uniqueItems: true })), 'uniqueItems'],
  [
    'a list key that is not required',
    createCrdWithSpec(defineList(defineObject({ name: string }), MAP_LIST_BY_NAME)),
    'list-map-keys',
  ],
  ['a default outside its bounds', createCrdWithSpec({ ...shortString, default: 'long' }), 'default'],
  ['a pattern that Go cannot compile', createCrdWithSpec({ ...string, pattern: '(?=a)' }), 'pattern'],
  ['a rule that does not parse', createCrdWithSpec({ ...boundedString, ...defineRules('self ==') }), 'rule'],
  [
    'a rule that selects an undeclared field',
    createCrdWithSpec(defineObject({ a: integer }, defineRules('self.b > 0'))),
    'rule',
  ],
  ['oldSelf within an atomic list', createCrdWithSpec(createBoundedList(makeImmutable(boundedString))), 'rule'],
];
