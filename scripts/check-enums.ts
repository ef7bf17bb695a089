// Fails if a Kubernetes OpenAPI document allows a value that the enums in src/core/kubernetes/ reject.
//
//   node scripts/check-enums.ts SWAGGER
//
// The swagger in Kubernetes' repository has no enums, so the catalog gets ours. This script converts a document that
// has enums twice, with and without them, and compares the two schemas of each kind.
import { readFileSync } from 'node:fs';
import { convert } from '../src/index.ts';

interface Schema {
  $ref?: string;
  enum?: unknown[];
  definitions?: Record<string, Schema>;
  properties?: Record<string, Schema>;
  items?: Schema;
  additionalProperties?: Schema | boolean;
}

type Subschema = Schema | boolean | undefined;

/** Returns the strict schemas of an OpenAPI document, keyed by `group/version kind`. */
async function convertDocument(name: string, content: string): Promise<Map<string, Schema>> {
  const { schemas, problems } = await convert([{ name, content }]);
  if (problems[0]) throw new Error(problems[0].message);
  return new Map(
    schemas.map(({ group, version, kind, strict }) => [`${group}/${version} ${kind}`, JSON.parse(strict)]),
  );
}

function resolveRef(root: Schema, schema: Schema): Subschema {
  return schema.$ref ? root.definitions?.[schema.$ref.replace('#/definitions/', '')] : schema;
}

/** Yields each field that has an enum in both schemas, with the values that only `upstreamRoot` allows. */
function* compareEnums(upstreamRoot: Schema, ourRoot: Schema): Generator<[path: string, missingValues: unknown[]]> {
  const visitedRefs = new Set<string>();
  const queue: [Subschema, Subschema, string][] = [[upstreamRoot, ourRoot, '']];
  for (const [left, right, path] of queue) {
    if (typeof left !== 'object' || typeof right !== 'object') continue;
    const [upstream, ours] = [resolveRef(upstreamRoot, left), resolveRef(ourRoot, right)];
    const refPair = `${left.$ref} ${right.$ref}`;
    if (typeof upstream !== 'object' || typeof ours !== 'object' || visitedRefs.has(refPair)) continue;
    if (left.$ref) visitedRefs.add(refPair);
    if (upstream.enum && ours.enum) yield [path, [...new Set(upstream.enum).difference(new Set(ours.enum))]];
    for (const [name, property] of Object.entries(upstream.properties ?? {}))
      queue.push([property, ours.properties?.[name], `${path}.${name}`]);
    for (const keyword of ['items', 'additionalProperties'] as const)
      queue.push([upstream[keyword], ours[keyword], `${path}[]`]);
  }
}

const [file] = process.argv.slice(2);
if (!file) throw new Error('missing argument: the OpenAPI document');
const document: unknown = JSON.parse(readFileSync(file, 'utf8'));
const withEnums = JSON.stringify(document);
const withoutEnums = JSON.stringify(document, (key, value) =>
  key === 'enum' && Array.isArray(value) ? undefined : value,
);
if (withEnums === withoutEnums) throw new Error(`${file} has no enums to compare with`);

const ourSchemas = await convertDocument(file, withoutEnums);
let enumCount = 0;
for (const [kind, schema] of await convertDocument(file, withEnums)) {
  for (const [path, missingValues] of compareEnums(schema, ourSchemas.get(kind) ?? {})) {
    enumCount++;
    if (missingValues.length === 0) continue;
    console.error(
      `${kind}: ${path.slice(1)} also takes ${JSON.stringify(missingValues)}; add that in src/core/kubernetes/rules/`,
    );
    process.exitCode = 1;
  }
}
console.log(`${enumCount} enums compared.`);
