// The baseline for conversion: a process that only reads and parses the files of a directory.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CORE_SCHEMA, loadAll, YAMLException } from 'js-yaml';

const [directory = '.'] = process.argv.slice(2);
for (const name of readdirSync(directory, { recursive: true, encoding: 'utf8' })) {
  if (!/\.(ya?ml|json)$/i.test(name)) continue;
  const text = readFileSync(join(directory, name), 'utf8');
  try {
    loadAll(text, { schema: CORE_SCHEMA, json: true });
  } catch (error) {
    // js-yaml rejects under-indented quoted scalars, which kubectl accepts and a few real CRDs have.
    if (!(error instanceof YAMLException && error.reason === 'deficient indentation')) throw error;
  }
}
