/** Evaluates CEL expressions with the API server's semantics: cel-js, with the Kubernetes libraries registered. */

import { Environment } from '@marcbachmann/cel-js';
import { LIMITS } from '../../limits.ts';
import { memoizeByString } from '../../memo.ts';
import { PatternLimitError } from '../../pattern/matcher.ts';
import { parseRule, usesVariable } from '../syntax.ts';
import { runWithStepLimit } from './budget.ts';
import { ADDRESSES } from './library/addresses.ts';
import { BUILT_IN } from './library/built-in.ts';
import { DURATIONS } from './library/durations.ts';
import { FORMATS } from './library/formats.ts';
import { LANGUAGE } from './library/language.ts';
import type { Library } from './library/library.ts';
import { LISTS } from './library/lists.ts';
import { QUANTITIES } from './library/quantities.ts';
import { SEMVERS } from './library/semvers.ts';
import { STRINGS } from './library/strings.ts';
import { TIMESTAMPS } from './library/timestamps.ts';
import { URLS } from './library/urls.ts';
import { lowerExpression } from './lowering.ts';
import type { CelValue } from './values.ts';

const LIBRARIES: Library[] = [
  LANGUAGE,
  DURATIONS,
  TIMESTAMPS,
  STRINGS,
  LISTS,
  URLS,
  ADDRESSES,
  QUANTITIES,
  SEMVERS,
  FORMATS,
];

/** cel-js functions whose semantics differ from cel-go's, such as by UTF-16 indexes or JavaScript regexp syntax. */
const OVERRIDDEN_FUNCTIONS: ReadonlySet<string> = new Set(
  'duration indexOf int lastIndexOf lowerAscii matches split substring timestamp trim upperAscii'.split(' '),
);

/** The variables and additional libraries of one use of CEL. */
export interface Dialect {
  variables: string[];
  libraries: Library[];
  /** Its objects are plain maps, so a field name such as `a__dash__b` is not unescaped. */
  isSchemaless?: boolean;
}

const environments = new Map<Dialect, Environment>();

function createEnvironment(dialect: Dialect): Environment {
  const environment = new Environment({
    enableOptionalTypes: true,
    homogeneousAggregateLiterals: false,
    // Lowering increases the nesting depth. `parseRule` has already enforced the default limit on the source.
    limits: { maxDepth: 2000 },
  });
  for (const name of dialect.variables) environment.registerVariable(name, 'dyn');
  const libraries = [...LIBRARIES, ...dialect.libraries];
  const listEntries = (part: keyof Library): [string, never][] =>
    Object.entries(Object.assign({}, ...libraries.map((library) => library[part]))) as [string, never][];
  for (const [name, type] of listEntries('types')) environment.registerType(name, type);
  for (const [signature, handler] of listEntries('operators')) environment.registerOperator(signature, handler);
  for (const [signature, handler] of listEntries('functions')) {
    const renamed = signature.replace(/\w+(?=\()/, (name) => (OVERRIDDEN_FUNCTIONS.has(name) ? `_${name}` : name));
    environment.registerFunction(renamed, handler, { async: false } as never);
  }
  return environment;
}

export type Variables = Record<string, CelValue>;

/** The value of an evaluation, or its error message. An error fails the rule. */
export type Outcome = { value: CelValue; error?: undefined } | { value?: undefined; error: string };

export interface Program {
  usesOldSelf: boolean;
  /** The static result type, or `dyn` if it depends on the manifest. */
  type: string;
  run(variables: Variables, stepLimit: number): { result: Outcome; steps: number };
}

/** Returns the first line of the message of `error`, without the `_` that lowering prefixes to function names. */
const normalizeErrorMessage = (error: unknown): string =>
  String((error as Error).message)
    .replace(/\n.*/s, '')
    .replace(/\b_(?=[a-z])/g, '')
    .replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase());

function compileProgram(expression: string, dialect: Dialect): Program | string {
  if (expression.length > LIMITS.ruleLength) return `it is longer than the limit of ${LIMITS.ruleLength} characters`;
  try {
    const tree = parseRule(expression);
    if (typeof tree === 'string') return `it does not parse: ${tree}`;
    const environment = environments.getOrInsertComputed(dialect, createEnvironment);
    const evaluate = environment.parse(lowerExpression(tree, OVERRIDDEN_FUNCTIONS, dialect.isSchemaless));
    const { error, type = 'dyn' } = evaluate.check();
    if (error) return normalizeErrorMessage(error);
    const computeOutcome = (variables: Variables): Outcome => {
      try {
        return { value: evaluate(variables) };
      } catch (cause) {
        if (cause instanceof PatternLimitError) throw cause;
        return { error: normalizeErrorMessage(cause) };
      }
    };
    return {
      type: /^[A-Z]$/.test(type) ? 'dyn' : type,
      usesOldSelf: usesVariable(tree, 'oldSelf'),
      run: (variables, limit) => runWithStepLimit(limit, () => computeOutcome(variables)),
    };
  } catch (error) {
    // A long operator chain can overflow the stack.
    return normalizeErrorMessage(error);
  }
}

/** Returns the cached program for `expression`, or an error message if it does not compile. */
export type ProgramLoader = (expression: string) => Program | string;

export const createProgramLoader = (dialect: Dialect): ProgramLoader =>
  memoizeByString((expression) => compileProgram(expression, dialect));

export const loadProgram: ProgramLoader = createProgramLoader({ variables: ['self', 'oldSelf'], libraries: [] });

export const loadBuiltInProgram: ProgramLoader = createProgramLoader({
  variables: ['self', 'oldSelf', 'it', 'key'],
  libraries: [BUILT_IN],
});
