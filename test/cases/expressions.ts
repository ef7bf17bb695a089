/** CEL expressions with the verdict of kube-apiserver 1.34. An expected error is a substring of our message. */

import {
  boolean,
  buildCrd,
  defineList,
  defineMap,
  defineObject,
  defineRules,
  INT_OR_STRING,
  integer,
  OPEN,
  string,
} from '../support/crds.ts';

const defineString = (maxLength) => ({ ...string, maxLength });
const item = defineObject({ name: defineString(20), tags: defineList(defineString(9), { maxItems: 5 }) });

const FIELDS = defineObject({
  text: defineString(40),
  mode: { ...string, enum: ['a-rather-long-value', 'b'] },
  count: integer,
  ratio: { type: 'number' },
  flag: boolean,
  data: { ...defineString(55), format: 'byte' },
  timeout: { ...string, format: 'duration' },
  time: { ...string, format: 'date-time' },
  port: { ...INT_OR_STRING, maxLength: 15 },
  names: defineList(defineString(21), { maxItems: 7 }),
  labels: defineMap(defineString(33), { maxProperties: 4 }),
  items: defineList(item, { maxItems: 3 }),
  primary: item,
  namespace: defineString(8),
  'a-b': boolean,
  untyped: OPEN,
});

const buildSpecCrd = (spec) => buildCrd('Checked', { spec });
export const buildRuleCrd = (rule) => buildSpecCrd({ ...FIELDS, ...defineRules(rule) });

const TYPED_RULES = [
  ['self.ratio > 1 && self.count < 2u && self.port == 1 && self.port == "a"'],
  ['self.ratio == 1', '== has no overload for (double, int)'],
  ['self.timeout > "1s"', '> has no overload for (duration, string)'],
  ['self.time + self.timeout > timestamp("2020-01-01T00:00:00Z")'],
  ['self.data == "a"', '(bytes, string)'],
  ['self.flag && self.text', '&& has no overload'],
  ['(self.flag ? 1 : "a") == 1', '?: has no overload'],
  ['self.port', 'must evaluate to bool, not dyn'],
  ['self.?flag', 'must evaluate to bool, not optional<bool>'],
  ['self.primary != null && self.time != null'],
  ['self.text != null', '(string, null_type)'],
  ['self.primary == oldSelf.primary'],
  ['self.primary in self.items', 'in has no overload'],
  ['self["text"] == "a"', '[] has no overload'],
  ['self.namespace == self.__namespace__ && self.a__dash__b'],
  ['has(self.untyped)', 'the field untyped is not declared'],
  ['has(self.labels["a"])', 'has'],
  ['self.text.length > 0', 'the type string has no fields'],
  ['size(text) > 0', 'the variable text is not declared'],
  ['type(self.port) == string || type(self.time) == google.protobuf.Timestamp'],
  ['type(self.port) in [string, int]', 'cannot mix the types type<string> and type<int>'],
  ['type(self.text) in [string, type(self.mode)]'],
  ['self.flag ||\n true', 'required if the rule has line breaks'],
  [{ rule: "self.flag // it's a comment\n || [?self.?text] == ['a']", message: 'a' }],
  ["self.text != r'\\' && self.data != br'a'"],
  ['self.text in {', 'does not parse'],
  ['self.text.hasPrefix("a")', 'the function hasPrefix is not declared'],
  ['self.text.reverse() == "a"', 'string.reverse has no overload'],
  ['self.names.sort() == self.names', 'sort requires Kubernetes 1.35'],
  ['self.names.sortBy(a, a) == self.names', 'requires Kubernetes 1.35'],
  ['cel.bind(a, 1, a == 1)', 'cel.bind macro is not available'],
  ['quantity(self.text).sign() == 1', 'Quantity.sign has no overload'],
  ['self.text.all(a, true)', 'a macro requires a list or a map, not string'],
  ['self.names.all(index, name, index < size(name)) && self.labels.exists(key, value, key == value)'],
  ['self.names.all(index, name, index == name)', '(int, string)'],
  ['self.names.existsOne(a, true)', 'the variable a is not declared'],
  ['self.items.map(a, a.name).filter(a, a != "")[0] == 1', '(string, int)'],
  ['self.labels.transformMap(key, value, size(value)).a == 1'],
  ['self.?names.orValue([]).exists(a, a == 1)', '(string, int)'],
  ['self.?primary.name.optMap(a, size(a)).orValue(0) < 5 && [?self.?text, "a"].size() > 0'],
  ['[?self.text].size() > 0', 'must be optional'],
  ['self.port in [1, "a"]', 'cannot mix the types int and string'],
  ['"a" in [self.port, self.text]', 'cannot mix the types dyn and string'],
  ['{"a": 1, "b": 2.0}.size() > 0', 'cannot mix the types int and double'],
  ['"%s: %.2f%%".format([self.text, self.ratio]) != ""'],
  ['"%d".format([self.text]) != ""', '%d cannot format the type string'],
  ['"%s %s".format([1]) != ""', 'format expects 2 arguments, not 1'],
  ['"%v".format([1]) != ""', '%v is not a formatting clause'],
  ['self.text.matches("(?=a)")', 'not a Go regular expression'],
  ['self.text.find("(") == ""', 'not a Go regular expression'],
  ['self.timeout < duration("1d")', 'not a valid duration'],
  ['self.time < timestamp("2020-01-01")', 'not a valid timestamp'],
  ['self.count < int("one")', 'not a valid int'],
  ['self.count < int("-1") && self.names == ["a",] // comment'],
  [{ rule: 'oldSelf.?text.orValue("") == ""', optionalOldSelf: true }],
  [{ rule: 'self == oldSelf', optionalOldSelf: true }, '== has no overload'],
  [{ rule: 'oldSelf.hasValue()' }, 'hasValue has no overload'],
  [{ rule: 'self.flag', optionalOldSelf: false }, 'requires a rule that uses oldSelf'],
  [{ rule: 'self.flag', messageExpression: '"text: " + self.text' }],
  [{ rule: 'self.flag', messageExpression: 'self.port' }, 'must evaluate to string, not dyn'],
  [{ rule: 'self.flag', messageExpression: '"count: " + string(self.count)' }, 'operands of unknown size'],
];

/** Rules on `FIELDS`, each with its estimated cost. */
export const RULE_COSTS = [
  ['has(self.text) && !!self.flag && self.count > -1', 6],
  ['self.text == self.mode', 6],
  ['self.port == self.text', 10],
  ['self.flag ? self.text.contains("abc") : self.text.startsWith(self.mode)', 20],
  ['self.text.matches("^[a-z]+$") && matches(self.text, "^[a-z]+$")', 39],
  ['self.text + string(self.data) in self.names', 41],
  ['self.names.all(a, self.names.exists_one(b, a == b))', 689],
  ['self.labels.exists(key, key.contains("/") || self.labels[key].contains("/"))', 95],
  ['self.items.all(a, a.tags.all(tag, tag != a.name))', 2421],
  ['self.items.map(a, a.name).all(name, name.contains("a"))', 68],
  ['["abc", "a-longer-literal"].exists(a, self.text.endsWith(a))', 25],
  ['self.names.transformList(index, name, index > 0, name).size() > 0', 120],
  ['self.text.replace("a", "bcd").lowerAscii().split("/", 3).all(a, true)', 188],
  ['self.names.join(", ").find("[0-9]+") != "" && self.names.isSorted()', 256],
  ['sets.equivalent(self.names, self.primary.tags)', 76],
  ['cidr(self.text).containsIP(self.mode) && quantity(self.text) == quantity("1")', 46],
  ['format.dns1123Label().validate(self.text).hasValue() && url(self.text).getHost() != "a"', 536],
  ['self.?text.optMap(a, size(a)).orValue(0) > 0', 21],
];

/** Repeats `rule` as often as its `cost` allows, plus `excess` times. */
const buildRepeatedRuleCrd = (rule, cost, excess) =>
  buildSpecCrd(defineList({ ...FIELDS, ...defineRules(rule) }, { maxItems: Math.floor(1e7 / cost) + excess }));

const defineCostlyList = (maxItems, ruleCount = 1) =>
  defineList(integer, { maxItems, ...defineRules(...Array(ruleCount).fill('self.all(a, a > 0)')) });
const defineListWithRule = (items, rule) => defineList({ ...items, ...defineRules(rule) });
const slowMatch = `matches("${'a'.repeat(200)}")`;
export const buildNameRuleCrd = () =>
  buildCrd('Checked', {
    root: defineObject(
      { metadata: defineObject({ name: defineString(63) }) },
      defineRules(`self.metadata.name.${slowMatch}`),
    ),
  });

/** Rows of a name, a CRD, and the expected error if it is invalid. */
export const CRD_CASES = [
  ...TYPED_RULES.map(([rule, error]) => [JSON.stringify(rule), buildRuleCrd(rule), error]),
  ...RULE_COSTS.flatMap(([rule, cost]) => [
    [`${rule} at the cost limit`, buildRepeatedRuleCrd(rule, cost, 0)],
    [`${rule} above the cost limit`, buildRepeatedRuleCrd(rule, cost, 1), 'exceeds the limit of 10,000,000'],
  ]),
  ['a rule on an untyped value', buildSpecCrd({ ...OPEN, ...defineRules('true') }), 'has no type'],
  ['a total cost within the limit', buildSpecCrd(defineCostlyList(1_900_000, 10))],
  ['a total cost above the limit', buildSpecCrd(defineCostlyList(1_900_000, 11)), 'total estimated cost'],
  [
    'an unbounded list of small items',
    buildSpecCrd(defineListWithRule(item, 'self.name.matches("a")')),
    'estimated cost',
  ],
  [
    'an unbounded list of items with a required field',
    buildSpecCrd(defineListWithRule({ ...item, required: ['name'] }, 'self.name.matches("a")')),
  ],
  [
    'a costly message expression on each item',
    buildSpecCrd(defineListWithRule(string, { rule: 'true', messageExpression: 'self.trim()' })),
  ],
  ['a pattern on metadata.name', buildNameRuleCrd(), 'estimated cost'],
];

const buildVersionedCrd = (...versions) => buildCrd('Updated', { versions });

/** Rows of a name, the stored CRD, its update, and the expected error if the update is invalid. */
export const CRD_UPDATES = [
  ['drops a version that was never stored', buildVersionedCrd('v1', 'v2'), buildVersionedCrd('v1')],
  ['changes the storage version', buildVersionedCrd('v1'), buildVersionedCrd('v2', 'v1')],
  ['drops the storage version', buildVersionedCrd('v1', 'v2'), buildVersionedCrd('v2'), 'former storage version v1'],
  ['changes the scope', buildVersionedCrd('v1'), buildCrd('Updated', { scope: 'Cluster' }), 'is immutable'],
];

export const buildCostlyCrd = (maxItems, ruleCount, versions) =>
  buildCrd('Checked', { spec: defineCostlyList(maxItems, ruleCount), versions });

const ADMISSION_VERSION = 'admissionregistration.k8s.io/v1';
const metadata = { name: 'checked' };

const buildWebhook = (expression) => ({
  apiVersion: ADMISSION_VERSION,
  kind: 'MutatingWebhookConfiguration',
  metadata,
  webhooks: [
    {
      name: 'check.example.com',
      admissionReviewVersions: ['v1'],
      sideEffects: 'None',
      clientConfig: { url: 'https://127.0.0.1/check' },
      matchConditions: [{ name: 'a', expression }],
    },
  ],
});

function buildPolicy(expression, { variables = {}, messageExpression, ...spec } = {}) {
  const resourceRules = [{ operations: ['CREATE'], apiGroups: [''], apiVersions: ['v1'], resources: ['pods'] }];
  return {
    apiVersion: ADMISSION_VERSION,
    kind: 'ValidatingAdmissionPolicy',
    metadata,
    spec: {
      matchConstraints: { resourceRules },
      variables: Object.entries(variables).map(([name, text]) => ({ name, expression: text })),
      validations: [{ expression, messageExpression }],
      ...spec,
    },
  };
}

const buildClaim = (expression) => ({
  apiVersion: 'resource.k8s.io/v1',
  kind: 'ResourceClaim',
  metadata,
  spec: {
    devices: { requests: [{ name: 'a', exactly: { deviceClassName: 'a', selectors: [{ cel: { expression } }] } }] },
  },
});

const paramKind = { apiVersion: 'v1', kind: 'ConfigMap' };
const IS_AUTHORIZED = 'authorizer.requestResource.check("get").allowed()';
const defineAnnotation = (valueExpression) => ({ auditAnnotations: [{ key: 'a', valueExpression }] });

/** Rows of a built-in manifest, and the expected error if it is invalid. */
export const BUILT_IN_CASES = [
  [
    buildWebhook(
      `${IS_AUTHORIZED} && authorizer.group("").resource("pods").check("get").reason() == request.namespace`,
    ),
  ],
  [buildWebhook('namespaceObject.metadata.labels.a == request.userInfo.extra.a[0]')],
  [buildWebhook('object.spec.enabled'), 'must evaluate to bool, not dyn'],
  [buildWebhook('request.uid == "a"'), 'the field uid is not declared'],
  [buildWebhook('request.kind == "Pod"'), '(GroupVersionKind, string)'],
  [buildWebhook('params.a == 1'), 'the variable params is not declared'],
  [buildWebhook('object.a =='), 'does not parse'],
  [buildPolicy('params.a == 1', { paramKind, messageExpression: 'string(params.a)' })],
  [buildPolicy('params.a == 1'), 'the variable params is not declared'],
  [buildPolicy('true', { paramKind, matchConditions: [{ name: 'a', expression: 'params.a == 1' }] })],
  [
    buildPolicy('true', { variables: { a: 'true' }, matchConditions: [{ name: 'a', expression: 'variables.a' }] }),
    'the variable variables is not declared',
  ],
  [buildPolicy('variables.b', { variables: { a: IS_AUTHORIZED, b: '!variables.a' } })],
  [buildPolicy('true', { variables: { a: 'variables.b', b: '1' } }), 'the field b is not declared'],
  [buildPolicy('variables.a[0] == 1', { variables: { a: '["a"]' } }), '(string, int)'],
  [buildPolicy('variables.a.missing == 1', { variables: { a: 'request.userInfo' } })],
  [buildPolicy('variables.a.orValue(1) == 1', { variables: { a: 'object.?a' } })],
  [buildPolicy('true', { messageExpression: 'object.metadata.name' }), 'must evaluate to string, not dyn'],
  [buildPolicy('true', { messageExpression: '"name: " + object.metadata.name' })],
  [buildPolicy('true', { messageExpression: `string(${IS_AUTHORIZED})` }), 'the variable authorizer is not declared'],
  [buildPolicy('true', defineAnnotation('null'))],
  [buildPolicy('true', defineAnnotation('1')), 'must evaluate to string or null_type, not int'],
  [buildClaim('device.attributes["a.example.com"].enabled')],
  [buildClaim('cel.bind(a, device.attributes["a.example.com"], a.version.isLessThan(semver("1.0.0")))')],
  [buildClaim('device.capacity["a.example.com"].memory > 1'), '(Quantity, int)'],
  [buildClaim('device.driver'), 'must evaluate to bool or any, not string'],
];
