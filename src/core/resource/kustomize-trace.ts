/**
 * Finds which input of a kustomize build wrote a field: the base, a patch, or a setting of a kustomization.
 *
 * Each input is traced along the field's path, with list items matched by their merge keys. Among the inputs that have
 * the field with its final value, the last one wins. If none has it, the first of those that match the longest prefix.
 */

import {
  asObject,
  getOwnProperty,
  getString,
  isObject,
  iterateFields,
  type Json,
  type JsonObject,
  toCanonicalJson,
} from '../json.ts';
import type { Path } from '../path.ts';
import { createLinearMatcher, getRe2SyntaxError } from '../pattern/matcher.ts';
import { getValueByPath, parsePointer } from '../pointer.ts';
import {
  type KustomizeOrigin,
  type LocatedValue,
  type Patch,
  parseObjectsLeniently,
  type SourceFile,
  selectField,
  selectItems,
} from './origin.ts';
import { decodeData } from './secrets.ts';

/** Returns true if `patch` may apply to an object of `kind` that has had `names`. Label selectors count as matching. */
export function matchesPatchTarget({ target, value }: Patch, kind: Json | undefined, names: string[]): boolean {
  if (!target) {
    const name = getString(value, 'metadata.name') ?? '';
    // An overlay uses the name that the object has at its level, with the prefixes and suffixes added so far.
    const isIntermediateName = name.includes(names[0] ?? '') && (names.at(-1) ?? '').includes(name);
    return asObject(value).kind === kind && (names.includes(name) || isIntermediateName);
  }
  const matchesAny = (pattern: string | undefined, texts: string[]): boolean =>
    !pattern ||
    (/^[\w-]+$/.test(pattern)
      ? texts.includes(pattern)
      : Boolean(getRe2SyntaxError(pattern)) || texts.some((text) => createLinearMatcher(`^(${pattern})$`).test(text)));
  return matchesAny(getString(target, 'kind'), [String(kind)]) && matchesAny(getString(target, 'name'), names);
}

const MERGE_KEYS = ['mountPath', 'devicePath', 'containerPort', 'name', 'port', 'key', 'type', 'host', 'path'];

const isEqualJson = (left: Json = null, right: Json = null): boolean =>
  toCanonicalJson(left) === toCanonicalJson(right);

/** Flux substitutes variables after kustomize has run, so a string with `${` can become any value. */
const canBecome = (input: Json | undefined, output: Json | undefined): boolean =>
  (typeof input === 'string' && input.includes('${')) || isEqualJson(input, output);

/** Returns the index in `inputs` of the item that became `outputs[index]`, or -1. */
function findInputIndex(inputs: Json[], outputs: Json[], index: number): number {
  const item = outputs[index];
  const key = isObject(item) ? MERGE_KEYS.find((name) => item[name] !== undefined) : undefined;
  const isSameItem = (other: Json | undefined): boolean =>
    key ? asObject(other)[key] === asObject(item)[key] : isEqualJson(other, item);
  if (isSameItem(inputs[index])) return index;
  const matchIndex = inputs.findIndex(isSameItem);
  const canBeSameItem = !key || canBecome(asObject(inputs[index])[key], asObject(item)[key]);
  return matchIndex < 0 && canBeSameItem && inputs.length === outputs.length ? index : matchIndex;
}

interface Trace {
  /** The number of steps of the path that the input has. */
  depth: number;
  /** The input has the whole path, with the final value. */
  isExact: boolean;
  field: LocatedValue;
}

function traceInput(input: LocatedValue, object: Json | undefined, path: Path, startDepth = 0): Trace {
  const steps: (string | number)[] = [];
  let [inputValue, outputValue]: (Json | undefined)[] = [input.value, object];
  for (const step of path) {
    const inputStep =
      Array.isArray(inputValue) && Array.isArray(outputValue)
        ? findInputIndex(inputValue, outputValue, Number(step))
        : step;
    const child: Json | undefined =
      typeof inputValue === 'object' && inputValue
        ? getOwnProperty(inputValue as JsonObject, String(inputStep))
        : undefined;
    if (child === undefined) break;
    steps.push(inputStep);
    [inputValue, outputValue] = [child, getOwnProperty((outputValue ?? {}) as JsonObject, String(step))];
  }
  const isExact = steps.length === path.length && canBecome(inputValue, outputValue);
  return { depth: startDepth + steps.length, isExact, field: selectField(input, ...steps) };
}

/** Traces one operation of a JSON patch. Later patches can shift a list, so any index matches. */
function traceOperation(operation: LocatedValue, object: Json, path: Path): Trace[] {
  const { op, path: pointer, value: operand = null } = asObject(operation.value);
  const steps = typeof pointer === 'string' && pointer.startsWith('/') ? parsePointer(pointer) : [];
  const isPrefix = steps.every(
    (step, depth) => step === path[depth] || (typeof path[depth] === 'number' && /^(-|\d+)$/.test(step)),
  );
  if (op === 'test' || steps.length === 0 || !isPrefix) return [];
  const output = getValueByPath(object, path.slice(0, steps.length)) ?? null;
  if (typeof path[steps.length - 1] === 'number' && findInputIndex([operand], [output], 0) < 0) return [];
  return [traceInput(selectField(operation, 'value'), output, path.slice(steps.length), steps.length)];
}

/** Returns the base of the same kind with the longest name that the final name contains. */
function findBase({ object, bases }: KustomizeOrigin): LocatedValue | undefined {
  const [name = '', namespace] = ['name', 'namespace'].map((key) => getString(object, `metadata.${key}`));
  const scoreBase = ({ value }: LocatedValue): number => {
    const baseName = getString(value, 'metadata.name') ?? '';
    return (
      (name.includes(baseName) ? 2 * baseName.length : 0) + Number(getString(value, 'metadata.namespace') === namespace)
    );
  };
  const candidates = bases
    .flatMap((base) => (Array.isArray(base) ? base : parseObjectsLeniently(base)))
    .filter(({ value }) => value.kind === object.kind);
  return candidates.reduce<LocatedValue | undefined>(
    (best, candidate) => (best && scoreBase(best) >= scoreBase(candidate) ? best : candidate),
    undefined,
  );
}

/** Every strategic merge patch repeats these paths to identify its target, without changing them. */
const IDENTITY_PATH = /^(apiVersion|kind|metadata,name(space)?|metadata|)$/;

function findBestTrace(
  { object, patches }: KustomizeOrigin,
  base: LocatedValue | undefined,
  path: Path,
): (Trace & { isPatch: boolean }) | undefined {
  const names = [base?.value ?? object, object].map((value) => getString(value, 'metadata.name') ?? '');
  const patchTraces = patches
    .filter((patch) => matchesPatchTarget(patch, object.kind, names))
    .flatMap((patch) =>
      Array.isArray(patch.value)
        ? selectItems(patch).flatMap((operation) => traceOperation(operation, object, path))
        : traceInput(patch, object, path),
    );
  const traces = [...(base ? [traceInput(base, object, path)] : []), ...patchTraces];
  const maxDepth = Math.max(...traces.map(({ depth }) => depth));
  const exactTrace = (IDENTITY_PATH.test(String(path)) ? traces.slice(0, 1) : traces).findLast(
    ({ isExact }) => isExact,
  );
  const best = exactTrace ?? traces.find(({ depth }) => depth === maxDepth);
  return best && { ...best, isPatch: !base || best !== traces[0] };
}

/** Finds a setting, such as `namespace`, `labels`, `replicas` or a generator's `literals`, that has `value` or `key`. */
function findSetting(kustomizations: LocatedValue[], value: Json, key: string): LocatedValue | undefined {
  for (const kustomization of kustomizations.toReversed()) {
    const { resources, bases, components, apiVersion, kind, replicas, ...settings } = asObject(kustomization.value);
    const replicaCount = selectItems(kustomization, 'replicas')
      .map((entry) => selectField(entry, 'count'))
      .find((count) => key === 'replicas' && count.value === value);
    if (replicaCount) return replicaCount;
    for (const [path, text] of iterateFields(settings)) {
      if (typeof text !== 'string') continue;
      const isAffix = /^name(Prefix|Suffix)$/.test(String(path)) && key === 'name' && String(value).includes(text);
      const isValue = text === value && !path.includes('target');
      if (isValue || isAffix || text.startsWith(`${key}=`)) return selectField(kustomization, ...path);
    }
  }
  return undefined;
}

/** Returns the input field that wrote `path` of `origin.object`. A patched child field that `hint` names comes first. */
export function findFieldOrigin(origin: KustomizeOrigin, path: Path, hint = ''): LocatedValue {
  const { object, kustomizations } = origin;
  const base = findBase(origin);
  const value = getValueByPath(object, path) ?? null;
  for (const name of Object.keys(asObject(value)).filter((key) => hint.includes(key))) {
    const trace = findBestTrace(origin, base, [...path, name]);
    if (trace?.isPatch && trace.isExact) return trace.field;
  }
  const trace = findBestTrace(origin, base, path);
  const setting =
    !trace?.isExact && typeof value !== 'object' && findSetting(kustomizations, value, String(path.at(-1)));
  return setting || trace?.field || (kustomizations.at(-1) as LocatedValue);
}

/** Returns the file that a `configMapGenerator` or a `secretGenerator` copied into `field`, if one did. */
export function findGeneratorFile({ origin, originPath }: LocatedValue): SourceFile | undefined {
  if (origin.type === 'edited') return findGeneratorFile(selectField(origin.base, ...originPath));
  if (origin.type !== 'kustomize') return undefined;
  const text = getOwnProperty(decodeData(origin.object), String(originPath.at(-1)))?.replaceAll('\r', '');
  return origin.generatorFiles.findLast((file) => file.text.replaceAll('\r', '') === text);
}
