import {
  boolean,
  defineList,
  defineMap,
  defineObject,
  defineRules,
  INT_OR_STRING,
  integer,
  string,
} from '../support/crds.ts';

const boundedString = { ...string, maxLength: 40 };
const createBoundedList = (items, options) => defineList(items, { maxItems: 6, ...options });
const createRuleCase = (schema, rule, valid, invalid) => [
  `rule ${rule.rule ?? rule}`,
  { spec: { ...schema, ...defineRules(rule) }, valid, invalid },
];

const flags = defineObject({ a: boolean, b: boolean, c: boolean });
const ports = createBoundedList(defineObject({ name: boundedString, main: boolean }));
const [A, B, C] = [{ a: true }, { b: true }, { c: true }];

export const CEL_CASES = Object.fromEntries([
  createRuleCase(
    defineObject({ a: boundedString }),
    "self.a != 'x'",
    [{ a: 'y' }, null],
    [{ a: 'x' }, {}, { a: null }],
  ),
  createRuleCase(
    defineObject({ a: { ...boundedString, default: 'y' } }),
    "self.a == 'y'",
    [{}, { a: null }],
    [{ a: 'x' }],
  ),
  createRuleCase(
    defineObject({ a: { ...boundedString, nullable: true } }),
    '!has(self.a)',
    [{}, { a: null }],
    [{ a: '' }],
  ),
  createRuleCase(flags, 'self.a || self.b', [A, B], [{}, { b: false }]),
  createRuleCase(flags, '!(self.a && self.b)', [{ b: false }], [B, { ...A, ...B }]),
  createRuleCase(flags, 'self.a ? has(self.b) : !has(self.b)', [{ ...A, ...B }, { a: false }], [A, {}]),
  createRuleCase(flags, 'has(self.a) == has(self.b)', [{}, { ...A, ...B }], [A, { ...A, b: null }]),
  createRuleCase(flags, 'self.a != self.b', [{ ...A, b: false }], [A, { ...A, ...B }]),
  createRuleCase(
    flags,
    '(has(self.a) ? 1 : 0) + (has(self.b) ? 1 : 0) + (has(self.c) ? 1 : 0) <= 1',
    [{}, C],
    [{ ...A, ...C }],
  ),
  createRuleCase(
    flags,
    '[has(self.a), has(self.b), has(self.c)].filter(x, x).size() == 2',
    [{ ...A, ...C }],
    [A, { ...A, ...B, ...C }],
  ),
  createRuleCase(flags, '[has(self.a), has(self.b)].exists_one(x, x)', [A, B], [{}, { ...A, ...B }]),
  createRuleCase(defineObject({ a: flags }), '!has(self.a.b)', [{ a: {} }], [{}, { a: B }]),
  createRuleCase(
    defineObject({ a: defineObject({ b: boundedString }) }),
    "self.?a.b.orValue('') != 'x'",
    [{}, { a: {} }],
    [{ a: { b: 'x' } }],
  ),
  createRuleCase(defineObject({ a: integer }), 'self.?a.optMap(n, n > 1).orValue(true)', [{}, { a: 2 }], [{ a: 1 }]),
  createRuleCase(
    defineObject({ 'a-b.c': integer, namespace: boundedString }),
    'self.a__dash__b__dot__c > 0 && !has(self.__namespace__)',
    [{ 'a-b.c': 1 }],
    [{ 'a-b.c': 0 }, { 'a-b.c': 1, namespace: '' }],
  ),
  createRuleCase(integer, '-2 <= self && self < 10 && !(self in [4, 6]) && self % 2 == 0', [-2, 8], [-4, 10, 4, 3]),
  createRuleCase({ type: 'number' }, 'self > 0.5', [0.75, 1], [0.5]),
  createRuleCase(INT_OR_STRING, "type(self) == int ? self > 0 : self.endsWith('%')", [1, '5%'], [0, '5']),
  createRuleCase(INT_OR_STRING, 'self > 0', [1], ['1']),
  createRuleCase(
    boundedString,
    "self.startsWith('a.') && !self.contains('..') && size(self) <= 4",
    ['a.😀😀'],
    ['ab', 'a..', 'a.bcd'],
  ),
  createRuleCase(
    boundedString,
    "self.split('@')[1].matches('^v[0-9]+$') && self.split('@', 2)[0].matches('a.b')",
    ['a-b@v1', 'xa.b@v1@x'],
    ['a-b@v1x', 'a@b@v1', 'a-b'],
  ),
  createRuleCase(boundedString, "self.split('.').all(p, p.matches('^[a-z]+$'))", ['a', 'a.bc'], ['', 'a.', 'a.B']),
  createRuleCase(
    boundedString,
    "self.split('/').filter(p, p == '.' || p == '..').size() == 0",
    ['a/.b', ''],
    ['..', 'a/./b'],
  ),
  createRuleCase(boundedString, "int(self.split(':')[1]) <= 255", ['a:255', 'a:007:x'], ['a:256', 'a:x', 'a']),
  createRuleCase(boundedString, "self.find('#.') == ''", ['a#'], ['a#b']),
  createRuleCase(
    boundedString,
    "url(self).getHostname() != '' && url(self).getQuery().size() == 0 && url(self).getEscapedPath() in ['', '/']",
    ['https://u@a:1/', 'https://a?'],
    ['https://:1', '/a', 'https://a/b', 'https://a?b'],
  ),
  createRuleCase(
    boundedString,
    'cidr(self).ip().family() == 4 && cidr(self).prefixLength() <= 29',
    ['10.0.0.0/29', '10.0.0.0/8'],
    ['10.0.0.0/30', '::/8', 'a'],
  ),
  createRuleCase(boundedString, "quantity(self).isGreaterThan(quantity('0'))", ['1m', '0.01'], ['0', '0Gi', '-1', 'a']),
  createRuleCase(boundedString, "self.matches(r'(?i)^\\d+K$')", ['1k'], ['k']),
  createRuleCase(
    boundedString,
    "self.split('/').size() == 2 && self.split('/')[0].lowerAscii() != 'sys'",
    ['a/b', 'sy/s'],
    ['a', 'a/b/c', 'SYS/b'],
  ),
  createRuleCase(
    boundedString,
    "isURL(self) && url(self).getScheme() == 'https'",
    ['HTTPS://example.com'],
    ['http://example.com', '/a', 'word'],
  ),
  createRuleCase(
    boundedString,
    'isIP(self) || !format.dns1123Label().validate(self).hasValue()',
    ['::1', '192.0.2.1', 'a-b'],
    ['a.b', '01.2.3.4'],
  ),
  createRuleCase(createBoundedList(integer), 'self.all(x, x > 0) && 3 in self', [[1, 3]], [[0, 3], [1], []]),
  createRuleCase(createBoundedList(integer), 'self[1] == 2 || self == [7]', [[1, 2], [7]], [[2], [2, 1]]),
  createRuleCase(ports, 'self.exists(p, p.main)', [[{}, { main: true }]], [[], [{}], [{ main: false }]]),
  createRuleCase(
    ports,
    'self.exists_one(p, p.main)',
    [[{ main: false }, { main: true }]],
    [
      [{}, { main: true }],
      [{ main: false }, { main: true }, { main: true }],
    ],
  ),
  createRuleCase(
    ports,
    "self.filter(p, has(p.main)).all(p, p.name == 'web')",
    [[{}, { main: true, name: 'web' }]],
    [[{ main: true, name: 'db' }]],
  ),
  createRuleCase(
    ports,
    "'web' in self.map(p, p.name)",
    [[{ name: 'db' }, { name: 'web' }]],
    [[{ name: 'db' }], [{}, { name: 'web' }]],
  ),
  createRuleCase(
    ports,
    'self.all(p, self.exists_one(q, p.name == q.name))',
    [[{ name: 'a' }, { name: 'b' }]],
    [[{ name: 'a' }, { name: 'a' }]],
  ),
  createRuleCase(
    defineObject({ strict: boolean, ports }),
    'self.ports.all(p, !self.strict || has(p.name))',
    [{ strict: false, ports: [{}] }, { ports: [] }],
    [{ strict: true, ports: [{}] }, { ports: [{}] }],
  ),
  createRuleCase(
    defineMap(boundedString, { maxProperties: 6 }),
    "self.all(k, k.startsWith('x') && self[k] != '') && !('xx' in self)",
    [{ xa: 'v', dropped: null }],
    [{ a: 'v' }, { xa: '' }, { xx: 'v' }],
  ),
  createRuleCase(
    defineMap(integer, { maxProperties: 6 }),
    "size(self) > 0 && self['a.b'] == 1",
    [{ 'a.b': 1 }],
    [{}, { a: 1 }],
  ),
  createRuleCase(boundedString, 'self == oldSelf', ['x'], []),
  createRuleCase(boundedString, "self != 'oldSelf'", ['x'], ['oldSelf']),
  createRuleCase(
    boundedString,
    { rule: "oldSelf.hasValue() || self == 'new'", optionalOldSelf: true },
    ['new'],
    ['old'],
  ),
  createRuleCase(
    defineObject({ min: integer, max: integer }),
    '!(self.min > self.max) && self.min >= 0',
    [{ min: 1, max: 2 }],
    [{ min: -1, max: 2 }, { min: 1 }],
  ),
  createRuleCase(boundedString, "duration(self) >= duration('1s')", ['1m'], ['soon']),
  createRuleCase({ ...boundedString, format: 'byte' }, 'size(self) == 1', ['YQ=='], []),
]);
