import { isObject, type Json, type JsonObject } from '../../json.ts';
import { isBuiltInName } from '../../kubernetes/built-in.ts';
import { detectRelease } from '../../kubernetes/release.ts';
import { type Problem, toProblem } from '../../problem.ts';
import { checkNames, type Definition, describeKind } from '../definition.ts';
import { mapSubschemas } from '../subschemas.ts';
import {
  type DeclaredKind,
  type Endpoints,
  findMarkedKinds,
  getEndpointKey,
  indexEndpoints,
  isObjectMeta,
  KIND_MARKER,
} from './kinds.ts';
import { type DocumentSet, getFileStem, type NamedSchema, ReferenceResolver } from './references.ts';
import { inferUnmarkedKinds } from './unmarked-kinds.ts';

/** A problem in the kind `groupKind`, or in the entire document if that is undefined. */
export interface KindProblem extends Problem {
  groupKind?: Pick<Definition, 'group' | 'kind'>;
}

/** Returns the named schemas of every file. An alias (a schema that is only a `$ref`) keeps its own name. */
function collectNamedSchemas(set: DocumentSet, references: ReferenceResolver, problems: Problem[]): NamedSchema[] {
  const schemas = new Map<JsonObject, NamedSchema>();
  const addSchema = (named: NamedSchema): void => void schemas.getOrInsert(named.node, named);
  const resolveAlias = (named: NamedSchema): NamedSchema => {
    try {
      return { ...references.resolveAlias(named), name: named.name };
    } catch (error) {
      // An unreadable file may define a kind, so report it here. A broken local `$ref` is reported per affected kind.
      if (!String(named.node.$ref).startsWith('#')) problems.push(toProblem(error));
      return named;
    }
  };
  const referencedUrls = [...set.files.keys()].filter((url) => url !== set.url).sort();
  for (const url of [set.url, ...referencedUrls]) {
    const file = set.files.get(url);
    if (!isObject(file)) continue;
    const table = file.definitions ?? (isObject(file.components) ? file.components.schemas : undefined);
    const container = isObject(table) ? resolveAlias({ name: '', url, node: table }) : undefined;
    for (const [name, node] of Object.entries(container?.node ?? {})) {
      if (container && isObject(node)) addSchema(resolveAlias({ name, url: container.url, node }));
    }
    if (file[KIND_MARKER]) addSchema({ name: getFileStem(url), url, node: file });
  }
  return [...schemas.values()];
}

function withBareMetadata(node: Json): Json {
  if (!isObject(node)) return node;
  return isObjectMeta(node) ? { description: node.description, type: 'object' } : mapSubschemas(node, withBareMetadata);
}

function createDefinition(
  declaredKind: DeclaredKind,
  document: JsonObject,
  references: ReferenceResolver,
  endpoints?: Endpoints,
): Definition {
  const { named, ...id } = declaredKind;
  checkNames(id);
  const { schema, components } = references.collectComponents(named);
  const common = { ...id, scope: endpoints?.scope ?? id.scope, schema, components };
  if (!named.node[KIND_MARKER]) return { ...common, dialect: 'openapi-unmarked' };
  if (isBuiltInName(named.name)) return { ...common, dialect: 'built-in', release: detectRelease(document) };

  // A cluster's document also contains custom resources. Their only `$ref`s are to ObjectMeta and its nested types.
  const isFromCluster = isObject(document.info) && /^Kubernetes( CRD Swagger)?$/.test(String(document.info.title));
  if (!isFromCluster || !Object.keys(components).every((key) => key.includes('.apis.meta.v1.'))) {
    return { ...common, dialect: 'openapi' };
  }
  const bare = { schema: withBareMetadata(schema) as JsonObject, components: undefined };
  return { ...common, ...bare, subresources: endpoints?.subresources, dialect: document.openapi ? 'crd' : 'crd-lossy' };
}

/** Returns a definition for each writable kind. `group` is the default API group of kinds that have no marker. */
export function extractOpenApiDefinitions(
  set: DocumentSet,
  group?: string,
): { definitions: Definition[]; problems: KindProblem[] } {
  const document = set.files.get(set.url) as JsonObject;
  const references = new ReferenceResolver(set);
  const problems: KindProblem[] = [];
  const schemas = collectNamedSchemas(set, references, problems);
  const endpoints = indexEndpoints(document);

  const marked = schemas.flatMap(findMarkedKinds).filter((id) => endpoints.get(getEndpointKey(id))?.writable !== false);
  const customKinds = marked.filter(({ named }) => !isBuiltInName(named.name));
  const isServed = (id: DeclaredKind): boolean => endpoints.has(getEndpointKey(id));
  const unmarked = inferUnmarkedKinds(schemas, document, group);
  // A document also embeds copies of the built-in kinds that its own types reference. Those get no definition.
  const hasOnlyBuiltInKinds = customKinds.length + unmarked.length + endpoints.size === 0;
  const isDefinedByDocument = (id: DeclaredKind): boolean =>
    hasOnlyBuiltInKinds || !isBuiltInName(id.named.name) || isServed(id);
  const kinds = marked.filter(isDefinedByDocument);
  const grouped = unmarked.filter((kind) => kind.group !== '');
  if (unmarked.length > 0 && kinds.length + grouped.length === 0) {
    const kindNames = unmarked.map(({ kind, version }) => `${kind} (${version})`).join(', ');
    const message = `the document does not specify the API group of ${kindNames}; pass --group, or set \`group\` in the source`;
    problems.push({ code: 'invalid', message });
  }

  const definitions = [...kinds, ...grouped].flatMap((declaredKind) => {
    try {
      return createDefinition(declaredKind, document, references, endpoints.get(getEndpointKey(declaredKind)));
    } catch (error) {
      problems.push({
        ...toProblem(error, describeKind(declaredKind)),
        groupKind: { group: declaredKind.group, kind: declaredKind.kind },
      });
      return [];
    }
  });
  return { definitions, problems };
}
