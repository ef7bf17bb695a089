import { boolean, defineList, defineMap, defineObject, INT_OR_STRING, integer, OPEN, string } from '../support/crds.ts';

const makeNullable = (schema) => ({ ...schema, nullable: true });
const oneOfAOrB = { oneOf: [{ required: ['a'] }, { required: ['b'] }] };

export const STRUCTURE_CASES = {
  'a null in an optional field is dropped': {
    spec: defineObject({
      a: string,
      b: { ...string, enum: ['x'] },
      c: defineMap(integer),
      d: defineObject({}, { required: ['e'] }),
    }),
    valid: [{ a: null, b: null, c: { k: null }, d: null }, null],
    unknown: [{ other: null }],
  },
  'a null in a required field needs nullable or a default': {
    spec: defineObject(
      { a: string, b: makeNullable(string), c: { ...string, default: '' }, d: OPEN },
      { required: ['a', 'b', 'c', 'd'] },
    ),
    valid: [
      { a: 'x', b: null, d: 1 },
      { a: 'x', b: 'y', c: null, d: [] },
    ],
    invalid: [
      { a: null, b: 'y', d: 1 },
      { a: 'x', d: 1 },
      { a: 'x', b: 'y', d: null },
    ],
  },
  'a retained null fails an enum, even one that lists it': {
    spec: defineObject({
      a: makeNullable({ ...string, enum: ['x', null] }),
      b: makeNullable({ ...string, minLength: 2, not: { pattern: 'z' } }),
    }),
    valid: [{ a: 'x', b: null }],
    invalid: [{ a: null }, { b: 'zz' }],
  },
  'a null item is rejected, defaulted or retained': {
    spec: defineObject({
      plain: defineList(string),
      filled: defineList({ ...string, default: 'x' }),
      kept: defineList(makeNullable(string)),
      any: defineList(OPEN),
    }),
    valid: [{ filled: [null], kept: [null], any: [null] }],
    invalid: [{ plain: [null] }],
  },
  'unknown fields are found at every depth': {
    spec: defineObject({
      bare: { type: 'object' },
      items: defineList(defineObject({ a: string })),
      byName: defineMap(defineObject({ a: string })),
    }),
    valid: [{ bare: {}, items: [{ a: 'x' }], byName: { k: { a: 'x' } } }],
    unknown: [{ bare: { a: 1 } }, { items: [{ b: 1 }] }, { byName: { k: { b: 1 } } }],
  },
  'preserve-unknown-fields applies to one object level, and is inherited through arrays': {
    spec: defineObject({
      open: defineObject({ child: defineObject({ a: string }) }, OPEN),
      rows: defineList(defineList(defineObject({ a: string })), OPEN),
    }),
    valid: [{ open: { other: { deep: 1 } }, rows: [[{ other: 1 }]] }],
    invalid: [{ rows: [[{ a: 1 }]] }],
    unknown: [{ open: { child: { other: 1 } } }],
  },
  'additionalProperties as a boolean': {
    spec: defineObject({ yes: defineMap(true), no: defineMap(false) }),
    valid: [{ yes: { a: 1, b: null, c: {}, d: [[1]] }, no: {} }],
    invalid: [{ no: { a: null } }],
    unknown: [{ yes: { a: { b: 1 } } }, { yes: { a: [[{ b: 1 }]] } }],
  },
  'a required field that is not declared is pruned first': {
    spec: defineObject({
      closed: defineObject({}, { required: ['a'] }),
      open: defineObject({}, { required: ['a'], ...OPEN }),
    }),
    valid: [{ open: { a: null } }],
    invalid: [{ closed: { a: 1 } }, { open: {} }],
  },
  'a field may be named like a keyword': {
    spec: defineObject(
      {
        properties: defineMap(string),
        type: integer,
        required: boolean,
        default: string,
        $ref: string,
        description: defineObject({ enum: integer }),
      },
      { required: ['type'] },
    ),
    valid: [{ properties: { a: 'b' }, type: 1, required: true, default: 'x', $ref: 'y', description: { enum: 1 } }],
    invalid: [{ type: 'object' }, { type: 1, properties: { a: 1 } }, {}],
  },
  'a field may be named like a property of Object.prototype': {
    spec: defineObject(
      JSON.parse(
        '{"__proto__": {"type": "integer"}, "constructor": {"type": "string"}, "toString": {"type": "string"}}',
      ),
      { required: ['toString'] },
    ),
    valid: [{ toString: 'x' }, JSON.parse('{"toString": "x", "__proto__": 1, "constructor": "y"}')],
    invalid: [{}, { toString: 'x', constructor: 1 }, JSON.parse('{"toString": "x", "__proto__": "y"}')],
    unknown: [{ toString: 'x', valueOf: 1 }],
  },
  'int-or-string': {
    spec: defineObject({
      a: { ...INT_OR_STRING, anyOf: [{ type: 'integer' }, { type: 'string' }], pattern: '%$', minimum: 1 },
    }),
    valid: [{ a: 5 }, { a: '5%' }],
    invalid: [{ a: 0 }, { a: '5' }, { a: 1.5 }, { a: true }],
  },
  'exclusive and inclusive bounds': {
    spec: defineObject({
      a: { ...integer, minimum: 1, exclusiveMinimum: true, maximum: 9 },
      b: { ...integer, exclusiveMaximum: true },
      c: { ...integer, multipleOf: 4 },
    }),
    valid: [{ a: 2, b: 1e15, c: 8 }, { a: 9 }],
    invalid: [{ a: 1 }, { a: 10 }, { b: 1e19 }, { c: 6 }],
  },
  'keyword values that are invalid in JSON Schema': {
    spec: defineObject(
      {
        twice: { ...string, enum: ['x', 'x'] },
        none: { ...string, enum: [], anyOf: [] },
        zero: { ...integer, multipleOf: 0 },
        negative: { ...string, maxLength: -1 },
      },
      { required: ['none', 'none'], description: null },
    ),
    valid: [{ twice: 'x', none: 'y', zero: null }],
    invalid: [
      { none: 'y', zero: 0 },
      { none: 'y', negative: '' },
    ],
  },
  'oneOf is evaluated after pruning, and allows fields that its branches omit': {
    spec: defineObject({ a: string, b: string, c: string }, oneOfAOrB),
    valid: [
      { a: 'x', c: 'x' },
      { a: null, b: 'x' },
    ],
    invalid: [{}, { a: null }, { a: 'x', b: 'x' }],
    unknown: [{ a: 'x', other: 1 }],
  },
  'oneOf counts defaults and retained nulls as set': {
    spec: defineObject({
      filled: defineObject({ a: { ...string, default: 'x' }, b: string }, oneOfAOrB),
      kept: defineObject({ a: makeNullable(string), b: string }, oneOfAOrB),
    }),
    valid: [{ filled: {}, kept: { a: null } }],
    invalid: [{ filled: { b: 'x' } }, { filled: { a: null, b: 'x' } }, { kept: { a: null, b: 'x' } }],
  },
  'not and anyOf test the default where a field is absent': {
    spec: defineObject(
      { mode: { ...string, default: 'fast' }, limit: integer },
      { anyOf: [{ properties: { mode: { not: { pattern: '^f' } } } }, { required: ['limit'] }] },
    ),
    valid: [{ limit: 1 }, { mode: 'slow' }],
    invalid: [{}, { mode: null }, { mode: 'fair' }],
  },
  'property counts are taken after pruning and defaults': {
    spec: defineObject({
      one: defineObject({ a: string, b: string, c: string }, { minProperties: 1, maxProperties: 1 }),
      filled: defineObject({ a: { ...string, default: 'x' }, b: string }, { maxProperties: 1 }),
      byName: defineMap(string, { minProperties: 1, maxProperties: 2 }),
    }),
    valid: [{ one: { a: 'x', b: null }, filled: {}, byName: { a: 'x', b: 'x', c: null } }],
    invalid: [
      { one: { a: null } },
      { one: { a: 'x', c: 'x' } },
      { filled: { b: 'x' } },
      { byName: { a: null } },
      { byName: { a: 'x', b: 'x', c: 'x' } },
    ],
    unknown: [{ one: { a: 'x', other: 1 } }],
  },
  'an enum of objects is compared after pruning and defaults': {
    spec: defineObject({ a: string, b: { ...integer, default: 1 } }, { enum: [{ a: 'x', b: 1 }] }),
    valid: [{ a: 'x' }, { a: 'x', b: null }],
    invalid: [{}, { a: 'x', b: 2 }],
    unknown: [{ a: 'x', other: 1 }],
  },
  'set and map lists reject identical items': {
    spec: defineObject({
      set: defineList(string, { 'x-kubernetes-list-type': 'set' }),
      keyed: defineList(defineObject({ name: string }, { required: ['name'] }), {
        'x-kubernetes-list-type': 'map',
        'x-kubernetes-list-map-keys': ['name'],
      }),
      plain: defineList(string),
    }),
    valid: [{ set: ['a', 'b'], plain: ['a', 'a'] }],
    invalid: [{ set: ['a', 'a'] }, { keyed: [{ name: 'a' }, { name: 'a' }] }],
  },
  "patterns use Go's regular expression semantics": {
    spec: defineObject({
      word: { ...string, pattern: '^(?i)[[:alpha:]]+\\z' },
      line: { ...string, pattern: '^.\\S$' },
      text: { ...string, maxLength: 1 },
    }),
    valid: [{ word: 'Kelvin\u212a', line: '\r\u00a0', text: '😀' }],
    invalid: [{ word: 'a1' }, { word: 'a\n' }, { line: '\na' }],
  },
};
