import { join } from 'node:path';
import { build } from '../../src/index.ts';
import { createTestDirectory, readFileTree, readJson, writeFiles } from './files.ts';
import { runCli } from './programs.ts';

/** Creates a temporary directory with a source list and `files`. Its catalog is built in `out/`. */
export function createProject(sources, files = {}) {
  const directory = createTestDirectory({ ...files, 'sources.yaml': { sources } });
  const output = join(directory, 'out');
  return {
    directory,
    output,
    write: (extraFiles) => writeFiles(directory, extraFiles),
    writeSourceList: (nextSources) => writeFiles(directory, { 'sources.yaml': { sources: nextSources } }),
    build: (options) => build({ config: join(directory, 'sources.yaml'), output, ...options }),
    run: (args = [], options = {}) => runCli(['build', ...args], { cwd: directory, ...options }),
    readIndex: () => readJson(output, 'index.json'),
    readFiles: () => readFileTree(output),
    /** Reads only the schemas and their definitions. */
    readSchemas: () =>
      Object.fromEntries(
        Object.entries(readFileTree(output)).filter(([path]) => /^(standalone|definitions)/.test(path)),
      ),
  };
}

export const getIndexKinds = ({ schemas }) => schemas.map(({ kind }) => kind);
export const getSourceStatuses = ({ sources }) => sources.map(({ status }) => status);
export const getProblemMessages = ({ problems }) => problems.map(({ message }) => message);
export const getSchemaStates = ({ index }) =>
  index.schemas.map(({ kind, retired, stale }) => `${kind}${retired ? ' retired' : ''}${stale ? ' stale' : ''}`);
