/**
 * Generates a minimal valid manifest of a kind. It starts from the required fields, and then searches best-first for
 * edits that resolve the findings of `validate`. Finally it removes each field that turned out to be unnecessary.
 */

import { type Definition, formatApiVersion } from '../../definition/definition.ts';
import type { FieldFinding } from '../../finding.ts';
import { asObject, iterateFields, type Json, type JsonObject, toCanonicalJson } from '../../json.ts';
import { createChecker } from '../../manifest/provider.ts';
import { checkObject } from '../../manifest/verdict.ts';
import { PatternLimitError } from '../../pattern/matcher.ts';
import { parseResourceShape } from '../../shape/definition.ts';
import type { Shape } from '../../shape/shape.ts';
import { iterateEdits, setValue } from './edits.ts';
import { getSeedFields } from './seeds.ts';
import { createValue } from './values.ts';

type FindingLister = (manifest: JsonObject) => FieldFinding[];

interface SearchNode {
  finding: FieldFinding;
  edits: Iterator<Json | undefined>;
  editCount: number;
  /** The node with the lowest cost is expanded next. */
  cost: number;
}

/** The most edits that one search tries. */
const MAX_ATTEMPTS = 1500;
/** The cost of a node, in units of one finding. */
const COSTS = { edit: 0.25, unresolvedFinding: 2, attempt: 0.01 };

const isSameFinding = (a: FieldFinding, b: FieldFinding): boolean =>
  a.message === b.message && String(a.path) === String(b.path);

function searchValidManifest(shape: Shape, start: JsonObject, listFindings: FindingLister): JsonObject | undefined {
  const visited = new Set<string>();
  const nodes = new Set<SearchNode>();
  let [manifest, parent]: [JsonObject, SearchNode | undefined] = [start, undefined];
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const key = toCanonicalJson(manifest);
    if (!visited.has(key)) {
      visited.add(key);
      const findings = listFindings(manifest);
      const [finding] = findings;
      if (!finding) return manifest;
      const editCount = parent ? parent.editCount + 1 : 0;
      const isUnresolved = findings.some((other) => parent && isSameFinding(other, parent.finding));
      const cost = findings.length + editCount * COSTS.edit + (isUnresolved ? COSTS.unresolvedFinding : 0);
      nodes.add({ finding, edits: iterateEdits(shape, manifest, finding), editCount, cost });
    }
    if (nodes.size === 0) break;
    parent = nodes.values().reduce((best, node) => (node.cost < best.cost ? node : best));
    parent.cost += COSTS.attempt;
    const edit = parent.edits.next();
    if (edit.done) nodes.delete(parent);
    else manifest = asObject(edit.value);
  }
  return undefined;
}

/** Retains the top-level fields, and the items of lists, which show what a manifest of the kind looks like. */
function removeOptionalFields(shape: Shape, manifest: JsonObject, listFindings: FindingLister): JsonObject {
  let result = manifest;
  // Children precede their parents, so no removal creates a missing ancestor.
  for (const [path] of [...iterateFields(manifest)].sort(([a], [b]) => b.length - a.length)) {
    if (path.length < 2 || typeof path.at(-1) === 'number' || String(path) === 'metadata,name') continue;
    const candidate = asObject(setValue(shape, result, path, undefined));
    if (listFindings(candidate).length === 0) result = candidate;
  }
  return result;
}

/** Returns a manifest in which `validate` finds nothing and skips no rule, or undefined if the search finds none. */
export function createExample(definition: Definition): JsonObject | undefined {
  const { shape } = parseResourceShape(definition, []);
  const checker = createChecker(shape, definition, true, []);
  const listFindings: FindingLister = (value) => {
    const { findings, warnings } = checkObject(checker, { value });
    const skippedRules = warnings.filter(({ code }) => code === 'rule-not-run');
    return [...findings, ...skippedRules.map((warning) => ({ ...warning, code: 'rule' as const }))];
  };
  try {
    const header = { apiVersion: formatApiVersion(definition), kind: definition.kind, metadata: { name: 'example' } };
    const { apiVersion, kind, metadata, ...requiredFields } = asObject(createValue(shape));
    const seedFields = getSeedFields(definition);
    const required = { ...header, ...requiredFields, ...seedFields };
    const specShape = shape.fields.get('spec')?.shape;
    // An optional `spec` is included if it can be made valid.
    const starts =
      specShape && !('spec' in required) ? [{ ...required, spec: createValue(specShape) }, required] : [required];
    for (const start of starts) {
      const manifest = searchValidManifest(shape, start, listFindings);
      if (manifest) return seedFields ? manifest : removeOptionalFields(shape, manifest, listFindings);
    }
  } catch (error) {
    if (!(error instanceof PatternLimitError)) throw error;
  }
  return undefined;
}
