/** Loads the files of an OpenAPI document, and confines its `$ref`s to the source's directory or origin. */

import { relative } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { $RefParser, type FileInfo, JSONParserErrorGroup } from '@apidevtools/json-schema-ref-parser';
import SwaggerParser from '@apidevtools/swagger-parser';
import type { DocumentSet } from '../core/definition/openapi/references.ts';
import type { Json, JsonObject } from '../core/json.ts';
import { asObject, isObject } from '../core/json.ts';
import { checkFileSize, LIMITS } from '../core/limits.ts';
import { SchemacatError, toProblem } from '../core/problem.ts';
import { type Document, readDocuments } from '../core/yaml/documents.ts';
import { EXTERNAL_REFERENCE, isInside, tryRealPath } from '../io/files.ts';
import { downloadInput } from './download.ts';
import { type Input, type RefScope, readInput } from './input.ts';

const OUTSIDE_ORIGIN = "the URL is outside the document's origin";
const OUTSIDE_DIRECTORY = "the file is outside the source's directory";

function throwInvalid(message: string): never {
  throw new SchemacatError('invalid', message);
}

/** Returns the input at `url`. Throws if `url` is outside `refScope`, lexically or through a symbolic link. */
async function resolveReferencedInput(url: URL, refScope: RefScope | undefined): Promise<Input> {
  if (!refScope) throwInvalid('a document that has no directory or URL cannot reference other files');
  if ('url' in refScope) {
    if (url.origin !== new URL(refScope.url).origin) throwInvalid(OUTSIDE_ORIGIN);
    return downloadInput(url.href, { headers: refScope.headers, sameOrigin: true });
  }
  if (url.protocol !== 'file:' || url.host !== '' || /%2f/i.test(url.pathname)) throwInvalid(OUTSIDE_DIRECTORY);
  const path = fileURLToPath(url);
  if (!isInside(refScope.directory, path)) throwInvalid(OUTSIDE_DIRECTORY);
  const realPath = tryRealPath(path) ?? throwInvalid('no such file');
  if (!isInside(tryRealPath(refScope.directory) ?? refScope.directory, realPath)) throwInvalid(OUTSIDE_DIRECTORY);
  return { name: relative(refScope.directory, path), content: { path: realPath } };
}

/**
 * Repairs header defects that do not affect the schemas but that swagger-parser rejects: a version that YAML parsed as
 * a number, an OpenAPI patch version newer than the parser, and a missing `paths`, `info` or `swagger` key.
 */
function normalizeHeader(document: JsonObject): JsonObject {
  const { swagger, openapi, info, paths } = document;
  const version =
    openapi === undefined || swagger
      ? { swagger: swagger === 2 ? '2.0' : (swagger ?? '2.0') }
      : { openapi: String(openapi).replace(/^(3\.[01])\b.*|^(3)$/, (_, minor = '3.0') => `${minor}.0`) };
  return {
    ...document,
    ...version,
    info: { ...asObject(info), version: String(asObject(info).version) },
    paths: paths ?? {},
  };
}

/** Files are parsed by `readDocuments`, with kubectl's YAML semantics, so the ref parser's parsers are disabled. */
const ALREADY_PARSED = {
  json: false,
  yaml: false,
  text: false,
  binary: false,
  parsed: { order: 1, allowEmpty: true, canParse: true, parse: ({ data }: { data: unknown }) => data },
};

/**
 * `ReferenceResolver` resolves a `$ref` against the location of its file, but the ref parser would use the file's `$id`.
 * Removes that scope, except from JSON Schema 2019-09 and later, where a `$ref` may address a file by its `$id`.
 */
function removeIdScope(file: Json): Json {
  if (!isObject(file) || /\/draft\/20\d\d-/.test(String(file.$schema))) return file;
  const { $id, $schema, ...keywords } = file;
  return keywords;
}

export async function loadDocumentSet(document: Document, { refScope }: Input): Promise<DocumentSet> {
  const url = !refScope
    ? 'file:///document'
    : 'url' in refScope
      ? new URL(refScope.url).href
      : pathToFileURL(refScope.path).href;
  const root = (await SwaggerParser.parse(normalizeHeader(document.value as JsonObject) as never).catch(
    (error: Error) => throwInvalid(error.message),
  )) as unknown as JsonObject;
  const files = new Map<string, Json>([[url, root]]);
  const failures = new Map<string, SchemacatError>();

  let [fileCount, totalBytes] = [0, 0];
  const loadFile = async (target: URL): Promise<Json> => {
    if (++fileCount > LIMITS.referencedFiles) {
      throwInvalid(`the document exceeds the limit of ${LIMITS.referencedFiles} referenced files`);
    }
    const input = await resolveReferencedInput(target, refScope);
    const { text } = readInput(input);
    totalBytes += text.length;
    checkFileSize(totalBytes, 'all referenced files combined');
    return removeIdScope([...readDocuments(text, input.name)][0]?.value ?? null);
  };
  // The ref parser's only resolver. A failure is recorded, and reported for each kind that references the file.
  const readFile = async (file: FileInfo): Promise<JsonObject> => {
    const target = new URL(file.url, url);
    try {
      files.set(target.href, await loadFile(target));
    } catch (error) {
      const { code, message } = toProblem(error);
      failures.set(target.href, new SchemacatError(code, message));
    }
    return asObject(files.get(target.href));
  };
  const parser = new $RefParser();
  try {
    await parser.resolve(url, root, {
      resolve: {
        // Traversing a large document for `$ref`s takes longer than converting it, so its text is searched first.
        external: EXTERNAL_REFERENCE.test(document.text),
        file: false,
        http: false,
        confined: { order: 1, canRead: true, read: readFile },
      },
      parse: ALREADY_PARSED,
      continueOnError: true,
      // `loadFile` enforces `LIMITS`, which are higher than the parser's defaults.
      maxExternalDocuments: Infinity,
      maxExternalBytes: Infinity,
    });
  } catch (error) {
    // The parser skips a `$ref` from a remote document to a local file, loads the other files, and then throws this
    // group. `getValue` reports such a `$ref` for the kinds that use it.
    if (!(error instanceof JSONParserErrorGroup)) throwInvalid(`cannot resolve $refs: ${(error as Error).message}`);
  }

  function getValue(valueUrl: string): Json | undefined {
    if (valueUrl.startsWith('file:') && !url.startsWith('file:')) throwInvalid(OUTSIDE_ORIGIN);
    const failure = failures.get(valueUrl.slice(0, valueUrl.indexOf('#')));
    if (failure) throw failure;
    return parser.$refs.get(valueUrl, { resolve: { external: false } }) as Json | undefined;
  }
  // Cached because nearly all lookups are for the same few URLs, such as `#/definitions`.
  const valuesByUrl = new Map<string, Json | undefined>();
  return { url, files, get: (valueUrl) => valuesByUrl.getOrInsertComputed(valueUrl, getValue) };
}
