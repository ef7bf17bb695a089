/** Evaluates a `.jsonnet` file of an Application's directory with the `jsonnet` program, as Argo CD's repo server does. */

import { randomUUID } from 'node:crypto';
import { mkdtempSync } from 'node:fs';
import { join, posix, relative, sep } from 'node:path';
import { asObject, isObject } from '../../core/json.ts';
import {
  deriveValue,
  type LocatedValue,
  selectFileStart,
  selectItems,
  selectObjects,
} from '../../core/resource/origin.ts';
import { hasPlaceholder } from '../../core/resource/placeholders.ts';
import { toSingleLine } from '../../core/text.ts';
import { readDocuments } from '../../core/yaml/documents.ts';
import { writeFile } from '../../io/files.ts';
import { SubprocessError } from '../../io/subprocess.ts';
import { type RenderContext, runRenderer } from '../context.ts';
import type { ConfinedDirectory, ConfinedPath } from '../directory.ts';
import { RenderError, type RenderFailure, toRenderFailure } from '../errors.ts';
import { createRenderResult, type RenderResult } from '../result.ts';
import { JsonnetSandbox } from './jsonnet-imports.ts';

const VARIABLE_FLAGS = { extVars: '--ext', tlas: '--tla' };

/** Returns the flags for the variables. A value can come from a Secret, so it is in a file and not in the flag. */
function addVariables(settings: LocatedValue, sandbox: JsonnetSandbox): string[] {
  return Object.entries(VARIABLE_FLAGS).flatMap(([key, flag]) =>
    selectItems(settings, key).flatMap((field) => {
      const { name, value = '', code } = asObject(field.value);
      if (!/^[^=]+$/.test(String(name)))
        throw new RenderError('invalid', 'the name must not be empty or have =', { field });
      // If the name could be guessed, a string could be imported as code whose own imports were not checked.
      const path = `variable-${randomUUID()}`;
      if (code === true) sandbox.addImports(String(value), path, `the code of ${name}`);
      writeFile(join(sandbox.root, path), String(value));
      return [`${flag}-${code === true ? 'code' : 'str'}-file`, `${name}=${path}`];
    }),
  );
}

/** Locates the error at the innermost frame of its stack trace that is in a file of the repository. */
function toEvaluationFailure(
  error: SubprocessError,
  sandbox: JsonnetSandbox,
  directory: ConfinedDirectory,
  start: LocatedValue,
): RenderFailure {
  const [reason = ''] = error.stderr.replace(/variable-[\da-f-]{36}/g, 'a variable').split(/\n\s*\n|\n\t/);
  const failure = toRenderFailure(new RenderError('invalid', `jsonnet failed: ${toSingleLine(reason)}`), start);
  for (const [, path = '', line] of error.stderr.matchAll(/([^\s:]+):\(?(\d+):\d+/g)) {
    const realPath = sandbox.files.get(posix.normalize(path));
    const file = realPath === undefined ? undefined : directory.readFile(realPath);
    if (file && !file.referrer) return { ...failure, location: { file: file.name, line: Number(line), column: 1 } };
  }
  return failure;
}

/** Argo CD takes one object or an array of them. Each needs a `kind`. */
function parseOutput(output: Buffer, start: LocatedValue, file: string, filePath: string): Partial<RenderResult> {
  const [document] = readDocuments(output.toString(), `the output of ${file}`);
  const located = deriveValue(document?.value ?? [], start);
  const { value } = located;
  if (!isObject(value) || 'kind' in value || 'apiVersion' in value)
    return { resources: selectObjects(located).map((object) => ({ ...object, file, filePath })) };
  const message =
    'the output has no kind: Argo CD takes one object or an array of objects, and not a map of names; wrap the map in std.objectValues()';
  return { findings: [{ subject: { ...located, name: '' }, finding: { path: [], code: 'required', message } }] };
}

/** Evaluates the file `entry` of the source's directory. `settings` is the source's `directory.jsonnet`. */
export async function renderJsonnet(
  { directory, path }: ConfinedPath,
  entry: string,
  settings: LocatedValue,
  context: RenderContext,
): Promise<RenderResult> {
  const toRelativePath = (realPath: string): string => relative(directory.root, realPath).replaceAll(sep, '/') || '.';
  const libraries = selectItems(settings, 'libs').map((field) => {
    const library = posix.normalize(String(field.value).replace(/^\/+/, ''));
    if (/^\.\.(\/|$)/.test(library))
      throw new RenderError('invalid', `${field.value} is not inside ${directory.label}`, { field });
    return library;
  });
  const libraryPaths = [toRelativePath(path), ...libraries];
  const sandbox = new JsonnetSandbox(
    mkdtempSync(join(context.temporaryDirectory, 'jsonnet-')),
    directory,
    libraryPaths,
  );
  const mainPath = posix.join(toRelativePath(path), entry);
  const filePath = sandbox.addFile(mainPath);
  const file = directory.readFile(filePath);
  const start = selectFileStart(file);
  const result = createRenderResult();
  try {
    sandbox.addImports(file.text, mainPath, file.name);
    const args = [
      ...libraryPaths.flatMap((library) => ['--jpath', `./${library}`]),
      ...addVariables(settings, sandbox),
      `./${mainPath}`,
    ];
    const options = { cwd: sandbox.root, env: { JSONNET_PATH: undefined }, signal: context.signal };
    Object.assign(result, parseOutput(await runRenderer('jsonnet', args, options), start, file.name, filePath));
  } catch (error) {
    const failure =
      error instanceof SubprocessError
        ? toEvaluationFailure(error, sandbox, directory, start)
        : toRenderFailure(error, start);
    // A variable with no value may be the only cause.
    const isUncertain = error instanceof SubprocessError && hasPlaceholder(JSON.stringify(settings.value));
    result.failures.push(
      isUncertain ? { ...failure, code: 'missing-values', remedy: 'define its variables in the repository' } : failure,
    );
  }
  return { ...result, inputFiles: [...new Set(sandbox.files.values())] };
}
