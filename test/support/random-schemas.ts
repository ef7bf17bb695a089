/** Generates seeded random structural schemas with junctors and CEL rules, and values that nearly conform to them. */

export function createSeededRandom(seed) {
  let state = seed;
  const nextRandom = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 8) / 2 ** 24;
  };
  const pick = (choices) => choices[Math.floor(nextRandom() * choices.length)];
  return {
    pick,
    chance: (probability) => nextRandom() < probability,
    times: (counts, generateItem) => Array.from({ length: pick(counts) }, generateItem),
  };
}

const NAMES = ['a', 'b', 'c'];
const SCALARS = { string: ['', 'x', 'xy', 'Y/z'], integer: [-1, 0, 1, 2], boolean: [true, false] };
const INT_OR_STRING = 'x-kubernetes-int-or-string';

const classifySchema = (schema) =>
  schema[INT_OR_STRING] ? 'either' : schema.additionalProperties ? 'map' : schema.type;

function generateShape(random, depth) {
  const { pick, chance } = random;
  const type =
    depth === 0
      ? 'object'
      : pick([
          'string',
          'string',
          'integer',
          'boolean',
          'either',
          ...(depth < 3 ? ['object', 'object', 'array', 'array', 'map'] : []),
        ]);
  const generateChild = () => generateShape(random, depth + 1);
  const schema = { type };
  if (type === 'either') return { [INT_OR_STRING]: true, maxLength: 9 };
  if (type === 'string') schema.maxLength = 9;
  if (type === 'array') Object.assign(schema, { items: generateChild(), maxItems: pick([4, 4, 12]) });
  if (type === 'map')
    Object.assign(schema, { type: 'object', additionalProperties: generateChild(), maxProperties: 6 });
  if (type === 'object') {
    schema.properties = Object.fromEntries(NAMES.map((name) => [name, generateChild()]));
    if (chance(0.2)) schema.required = [pick(NAMES)];
    if (chance(0.1)) schema['x-kubernetes-preserve-unknown-fields'] = true;
  }
  if (depth > 0 && chance(0.15)) schema.nullable = true;
  if (depth > 0 && !schema.required && chance(0.2))
    schema.default = SCALARS[type] ? pick(SCALARS[type]) : type === 'array' ? [] : {};
  return schema;
}

function generateBranch(random, schema, depth) {
  const { pick, chance } = random;
  const generateNested = () => generateBranch(random, schema, depth + 1);
  if (depth < 2 && chance(depth === 0 ? 1 : 0.2)) {
    return pick([
      () => ({ not: generateNested() }),
      () => ({ anyOf: [generateNested(), generateNested()] }),
      () => ({ oneOf: [generateNested(), generateNested(), generateNested()] }),
      () => ({ allOf: [generateNested()] }),
    ])();
  }
  const name = pick(NAMES);
  const counts = [
    () => ({ minProperties: pick([1, 2]) }),
    () => ({ maxProperties: pick([0, 1, 2]) }),
    () => ({ required: [name] }),
  ];
  const choices = {
    string: [() => ({ pattern: pick(['^x', '(?i)y']) }), () => ({ minLength: 2 }), () => ({ enum: ['x', ''] })],
    integer: [() => ({ minimum: 1 }), () => ({ maximum: 1, exclusiveMaximum: true }), () => ({ enum: [0, 2] })],
    boolean: [() => ({ enum: [chance(0.5)] })],
    either: [() => ({ minimum: 1 }), () => ({ pattern: '^x' })],
    array: [() => ({ minItems: 2 }), () => ({ items: generateBranch(random, schema.items, depth + 1) })],
    map: counts,
    object: [
      ...counts,
      ...Array(3).fill(() => ({ properties: { [name]: generateBranch(random, schema.properties[name], depth + 1) } })),
    ],
  };
  return pick(choices[classifySchema(schema)])();
}

/** Generates a CEL predicate on the value at `path`, or on a value nested in it. */
function generatePredicate(random, path, schema, scope, depth) {
  const { pick, chance } = random;
  const type = classifySchema(schema);
  const formatComparison = (value, numbers) => `${value} ${pick(['==', '!=', '<', '<=', '>', '>='])} ${pick(numbers)}`;
  const name = pick(NAMES);
  const variable = `v${scope.length}`;
  const generateBody = (item, ...extraScope) =>
    generateRule(random, [...scope, ...Array(3).fill([variable, item]), ...extraScope, ...extraScope], depth + 1);
  const descendInto = (step, child) => () => generatePredicate(random, path + step, child, scope, depth);
  const choices = {
    string: () => [
      `${path} ${pick(['==', '!='])} '${pick(SCALARS.string)}'`,
      `${path} in ['x', '']`,
      `${path}.${pick(['startsWith', 'endsWith', 'contains', 'matches'])}('${pick(['x', 'y'])}')`,
      formatComparison(`size(${path})`, [0, 1, 2]),
      `${path}.split('/')[${pick([0, 1])}].lowerAscii() == '${pick(['y', 'z', 'x'])}'`,
      `${path} < 'xa'`,
    ],
    integer: () => [
      formatComparison(path, [0, 1]),
      formatComparison(path, [0, 1]),
      `${path} in [0, 2]`,
      `${path} % 2 == 0`,
      `${path} + 1 > 1`,
    ],
    boolean: () => [path, `${path} == ${chance(0.5)}`],
    either: () => [
      `type(${path}) == string`,
      formatComparison(path, [0, 1]),
      `${path} == 'x'`,
      `${path}.startsWith('x')`,
    ],
    array: () => [
      formatComparison(`${path}.size()`, [0, 1, 2]),
      descendInto(`[${pick([0, 1])}]`, schema.items),
      () => `${path}.${pick(['all', 'exists', 'exists_one'])}(${variable}, ${generateBody(schema.items)})`,
      () => `${path}.${pick(['all', 'exists'])}(${variable}, ${generateBody(schema.items)})`,
      () => formatComparison(`${path}.filter(${variable}, ${generateBody(schema.items)}).size()`, [0, 1, 2]),
    ],
    map: () => [
      `'${name}' in ${path}`,
      formatComparison(`size(${path})`, [0, 1, 2]),
      descendInto(`['${name}']`, schema.additionalProperties),
      () => `${path}.${pick(['all', 'exists', 'exists_one'])}(${variable}, ${variable} == 'a')`,
      () =>
        `${path}.${pick(['all', 'exists'])}(${variable}, ${generateBody({ type: 'string' }, [`${path}[${variable}]`, schema.additionalProperties])})`,
    ],
    object: () => {
      const field = schema.properties[name];
      const fallback = SCALARS[field.type] && JSON.stringify(pick(SCALARS[field.type]));
      return [
        `has(${path}.${name})`,
        `${path}.?${name}.hasValue()`,
        ...Array(4).fill(descendInto(`.${name}`, field)),
        fallback ? descendInto(`.?${name}.orValue(${fallback})`, field) : descendInto(`.${name}`, field),
        () => `(!has(${path}.${name}) || ${descendInto(`.${name}`, field)()})`,
      ];
    },
  };
  const choice = pick(choices[type]());
  return typeof choice === 'function' ? choice() : choice;
}

/** `scope` lists the available variables as [expression, schema] pairs. */
export function generateRule(random, scope, depth = 0) {
  const { pick, chance } = random;
  const generateOperand = () => `(${generateRule(random, scope, depth + 1)})`;
  if (depth >= 2 || chance(0.35)) return generatePredicate(random, ...pick(scope), scope, depth);
  return pick([
    () => `!${generateOperand()}`,
    () => `${generateOperand()} && ${generateOperand()}`,
    () => `${generateOperand()} || ${generateOperand()}`,
    () => `${generateOperand()} || ${generateOperand()}`,
    () => `${generateOperand()} ? ${generateOperand()} : ${generateOperand()}`,
    () => `${generateOperand()} ${pick(['==', '!='])} ${generateOperand()}`,
    () => `(${generateOperand()} ? 1 : 0) + (${generateOperand()} ? 1 : 0) ${pick(['==', '<=', '>='])} 1`,
    () => `[${generateOperand()}, ${generateOperand()}].exists_one(t, t)`,
  ])();
}

/** Generates an object schema with one CEL rule if `withRule`, and otherwise with one junctor. */
export function generateSchema(random, withRule) {
  const schema = generateShape(random, 0);
  if (withRule) return { ...schema, 'x-kubernetes-validations': [{ rule: generateRule(random, [['self', schema]]) }] };
  return { ...schema, ...generateBranch(random, schema, 0) };
}

export function generateValue(random, schema) {
  const { pick, chance, times } = random;
  const generateNullable = (child) => (chance(0.06) ? null : generateValue(random, child));
  const type = classifySchema(schema);
  if (type === 'either') return pick([...SCALARS.string, ...SCALARS.integer]);
  if (type === 'array')
    return times([0, 1, 1, 2, 3, schema.maxItems > 4 ? 6 : 4], () => generateNullable(schema.items));
  if (SCALARS[type]) return pick(SCALARS[type]);
  const fields = NAMES.filter(() => chance(0.7)).map((name) => [
    name,
    generateNullable(schema.properties?.[name] ?? schema.additionalProperties),
  ]);
  return Object.fromEntries(type === 'object' && chance(0.03) ? [...fields, ['other', 1]] : fields);
}
