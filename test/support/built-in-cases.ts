/**
 * Finds a manifest that violates exactly one given rule of a built-in type: it has findings, and all of them disappear
 * when the rule is removed. A candidate is a sample with a generated mutation or a patch from built-in-violations.ts.
 */

import { findDefinitions } from '../../src/convert/convert.ts';
import { formatApiVersion } from '../../src/core/definition/definition.ts';
import { getComponentKey } from '../../src/core/definition/subschemas.ts';
import { isObject, toCanonicalJson } from '../../src/core/json.ts';
import { getKindTypeName, getRuleParts, getSchemaTypeName } from '../../src/core/kubernetes/table.ts';
import { validateObject } from '../../src/core/server/validation.ts';
import { parseResourceShapeLazily } from '../../src/core/shape/definition.ts';
import { UPDATE_VIOLATIONS } from '../cases/built-in-updates.ts';
import { CREATE_VIOLATIONS } from '../cases/built-in-violations.ts';

const CANDIDATE_STRINGS = [
  '',
  'b',
  'B',
  'b c',
  'a.b',
  '1b',
  '/b',
  '../b',
  'b/c',
  'b=c',
  ' b',
  'b\nc',
  'b'.repeat(65),
  'b'.repeat(300),
  'b'.repeat(1025),
];
const CANDIDATE_NON_STRINGS = [
  undefined,
  -1,
  0,
  2,
  70_000,
  2 ** 31 - 1,
  2 ** 33,
  true,
  false,
  [],
  {},
  { 'b c': '1' },
  { '': 'b' },
];

/** Returns a copy of `value` with `mutate` applied at a path. Creates missing parents. `*` is the first element. */
function updatePath(value, [step, ...rest], mutate) {
  if (step === undefined) return mutate(value);
  if (typeof step === 'number' || (step === '*' && !isObject(value))) {
    const index = step === '*' ? 0 : step;
    return Object.assign([...(value ?? [])], { [index]: updatePath(value?.[index], rest, mutate) });
  }
  const key = step === '*' ? (Object.keys(value)[0] ?? 'cpu') : step;
  return { ...value, [key]: updatePath(value?.[key], rest, mutate) };
}

/** Returns a copy of `value` with `patch` applied. `patch` maps dotted paths, such as `ports.0.name`, to new values. */
const applyPatch = (value, patch) =>
  Object.entries(patch).reduce(
    (result, [path, field]) =>
      updatePath(
        result,
        path.split('.').map((step) => (/^\d+$/.test(step) ? Number(step) : step)),
        () => field,
      ),
    value,
  );

const getPatches = (table, type) =>
  Object.entries(table).flatMap(([types, patches]) => (types.split(' ').includes(type) ? patches : []));

/** Returns a copy of the list item `item` that is distinct for each `index`. */
function createDistinctItem(item, index) {
  if (typeof item === 'number') return item + index + 1;
  if (!isObject(item)) return `${item}`.replace(/.$/, index);
  const identityKeys = ['name', 'key'].filter((key) => item[key]);
  return { ...item, ...Object.fromEntries(identityKeys.map((key) => [key, `b${index}`])) };
}

/** Returns functions that replace a value, append a duplicate to a list, or extend a list beyond `maxItems`. */
function createMutations({ keywords }, enumValues) {
  const appendItems = (createItems) => (value) => (Array.isArray(value) ? [...value, ...createItems(value[0])] : value);
  return [
    ...[...CANDIDATE_STRINGS, ...CANDIDATE_NON_STRINGS, ...enumValues].flatMap((value) => [
      () => value,
      () => [value],
      () => ({ cpu: value }),
    ]),
    appendItems((first) => [first]),
    appendItems((first) =>
      Array.from({ length: keywords?.maxItems ?? 0 }, (_, index) => createDistinctItem(first, index)),
    ),
  ];
}

/** Returns true if the schema `node` has a value at the rule path `path`. */
function hasPath(node, [step, ...rest], components) {
  if (!node || step === undefined) return Boolean(node);
  const { properties, items, additionalProperties } = node.$ref ? components[getComponentKey(node.$ref)] : node;
  return hasPath(properties?.[step] ?? items ?? additionalProperties, rest, components);
}

/** Returns true if `path` is a prefix of `rulePath`, or the reverse. */
const sharesPrefix = (path, rulePath) =>
  path.slice(0, rulePath.length).every((step, index) => rulePath[index] === step || rulePath[index] === '*');

export class CaseFinder {
  /** `document` is a server's Swagger document. Its enums are removed, so that those of the rule tables are tested. */
  static async from(document, samples) {
    const omitEnums = (key, value) => (key === 'enum' && Array.isArray(value) ? undefined : value);
    const content = JSON.stringify(document, omitEnums);
    const { found } = await findDefinitions([{ name: 'swagger.json', content }]);
    return new CaseFinder(
      found.map(({ definition }) => definition),
      samples,
    );
  }

  /** Returns a finder with the same types and the rules of `release`. */
  withRelease(release) {
    return new CaseFinder(
      this.definitions.map((definition) => ({ ...definition, release })),
      this.samples,
    );
  }

  constructor(definitions, samples) {
    this.definitions = definitions;
    this.samples = samples;
    this.findDefinition = ({ apiVersion, kind }) =>
      definitions.find((definition) => definition.kind === kind && formatApiVersion(definition) === apiVersion);
    this.release = definitions.find(({ dialect }) => dialect === 'built-in').release;
    this.shapes = new Map();
    this.findingsByCandidate = new Map();
    // Every object of a named type within the samples.
    this.instances = samples.flatMap((sample) => {
      const { group, kind, schema, components } = this.findDefinition(sample);
      const rootType = getKindTypeName(group, kind);
      const collectInstances = (node, value, path, type) => {
        const key = node?.$ref && getComponentKey(node.$ref);
        if (key) return collectInstances(components[key], value, path, getSchemaTypeName(key));
        if (!node || typeof value !== 'object') return [];
        const steps = Array.isArray(value) ? [...value.keys()] : Object.keys(value);
        return [
          ...(type ? [{ type, rootType, sample, path, node, components, fields: steps }] : []),
          ...steps.flatMap((step) =>
            collectInstances(node.properties?.[step] ?? node.items ?? node.additionalProperties, value[step], [
              ...path,
              step,
            ]),
          ),
        ];
      };
      return collectInstances(schema, sample, [], rootType);
    });
  }

  getFindings(
    { manifest, old },
    shape = this.shapes.getOrInsertComputed(this.findDefinition(manifest), parseResourceShapeLazily),
  ) {
    return validateObject(shape, manifest, { strict: true, old }).findings;
  }

  /** Yields manifests that may violate the given element of `getRuleParts(type)`. */
  *generateCandidates(type, { path, part }) {
    const isUpdate = part.check?.rule.includes('oldSelf') || part.immutableExcept;
    const enumValues = getRuleParts(type).flatMap(({ part }) => part.values ?? part.keywords?.enum ?? []);
    const mutations = createMutations(part, [...new Set(enumValues)]);
    const instances = this.instances.filter(
      (instance) => instance.type === type && hasPath(instance.node, path, instance.components),
    );
    const mutateInstance = (instance, mutate, manifest = instance.sample) =>
      JSON.parse(JSON.stringify(updatePath(manifest, instance.path, mutate) ?? manifest));
    for (const instance of instances) {
      for (const patch of getPatches(CREATE_VIOLATIONS, type))
        yield { instance, manifest: mutateInstance(instance, (value) => applyPatch(value, patch)) };
      for (const patch of getPatches(CREATE_VIOLATIONS, instance.rootType))
        yield { instance, manifest: JSON.parse(JSON.stringify(applyPatch(instance.sample, patch))) };
      for (const [oldPatch, newPatch] of getPatches(UPDATE_VIOLATIONS, type)) {
        const old = mutateInstance(instance, (value) => applyPatch(value, oldPatch));
        yield { instance, old, manifest: mutateInstance(instance, (value) => applyPatch(value, newPatch), old) };
      }
    }
    // A second pass also omits one field, which the mutated field may conflict with or require.
    const reducedInstances = instances.flatMap((instance) =>
      instance.fields.map((omittedField) => ({ ...instance, omittedField })),
    );
    for (const instance of [...instances, ...reducedInstances]) {
      const omitField = (value) => (instance.omittedField ? { ...value, [instance.omittedField]: undefined } : value);
      for (const mutate of [(value) => value, ...(path.length > 0 ? mutations : [])]) {
        const manifest = mutateInstance(instance, (value) => updatePath(omitField(value), path, mutate));
        yield { instance, manifest };
        if (isUpdate) yield { instance, manifest, old: instance.sample };
      }
    }
  }

  /** Returns the first candidate that violates only `scopedPart`, an element of `getRuleParts(type)`, or undefined. */
  findCase(type, scopedPart) {
    const shapesWithoutPart = new Map();
    // `getRuleParts` is memoized, so removing the part from its result hides the part from the lazy parser.
    const getFindingsWithoutPart = (candidate, definition) => {
      const parts = getRuleParts(type);
      const index = parts.indexOf(scopedPart);
      parts.splice(index, 1);
      const findings = this.getFindings(
        candidate,
        shapesWithoutPart.getOrInsertComputed(definition, parseResourceShapeLazily),
      );
      parts.splice(index, 0, scopedPart);
      return findings;
    };
    return this.generateCandidates(type, scopedPart).find((candidate) => {
      const definition = this.findDefinition(candidate.manifest);
      const key = JSON.stringify([candidate.manifest, candidate.old]);
      const findings = definition
        ? this.findingsByCandidate.getOrInsertComputed(key, () => this.getFindings(candidate))
        : [];
      const rulePath = [...candidate.instance.path, ...scopedPart.path];
      if (findings.length === 0 || !findings.every(({ path }) => sharesPrefix(path, rulePath))) return false;
      return new Set(findings.map(toCanonicalJson)).isDisjointFrom(
        new Set(getFindingsWithoutPart(candidate, definition).map(toCanonicalJson)),
      );
    });
  }
}
