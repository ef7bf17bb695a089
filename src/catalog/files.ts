/** Reads a catalog that is in a directory or at a URL. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Definition, describeKind, type GroupVersionKind } from '../core/definition/definition.ts';
import { getSchemaPath } from '../core/definition/layout.ts';
import { parseDefinition } from '../core/definition/stored.ts';
import { SchemacatError } from '../core/problem.ts';
import { decodeText } from '../core/yaml/decode.ts';
import { walkFiles } from '../io/files.ts';
import { downloadUrl } from '../io/http.ts';
import { redactUrl } from '../io/redact.ts';
import { createBearerHeader } from '../io/token.ts';
import { readInput } from '../load/input.ts';

/** Reads the files of a catalog by their paths in it. */
export interface CatalogFiles {
  /** Returns the path or the URL of a file, with no credential. */
  locate(path: string): string;
  /** Resolves to undefined if there is no such file. */
  readFile(path: string): Promise<string | undefined>;
  /** Lists the files under `directory`. Absent for a catalog at a URL. */
  list?(directory: string): string[];
}

export function openDirectory(directory: string, schemas: string): CatalogFiles {
  if (!existsSync(join(directory, schemas))) {
    throw new SchemacatError(
      'catalog',
      `cannot reach the catalog ${directory}: there is no directory ${join(directory, schemas)}`,
    );
  }
  const locate = (path: string): string => join(directory, path);
  return {
    locate,
    readFile: async (path) =>
      existsSync(locate(path)) ? readInput({ name: locate(path), content: { path: locate(path) } }).text : undefined,
    list: (path) => walkFiles(locate(path)),
  };
}

export function openUrl(baseUrl: string, tokenEnv: string | undefined, signal?: AbortSignal): CatalogFiles {
  const getUrl = (path: string): string => baseUrl.replace(/\/*(?=\?|$)/, `/${path}`);
  const locate = (path: string): string => redactUrl(getUrl(path));
  async function read(path: string): Promise<string | undefined> {
    const { status, bytes } = await downloadUrl(getUrl(path), {
      headers: tokenEnv ? createBearerHeader(tokenEnv) : {},
      acceptedStatuses: [404],
      signal,
    });
    return status === 404 ? undefined : decodeText(bytes, locate(path));
  }
  return { locate, readFile: read };
}

export function readDefinition(text: string, id: GroupVersionKind): Definition {
  const definition = parseDefinition(text);
  if (typeof definition?.dialect !== 'string' || getSchemaPath(definition) !== getSchemaPath(id))
    throw new Error(`it is not the definition of ${describeKind(id)}`);
  return definition;
}
