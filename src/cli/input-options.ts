/** The argument and the flags that `validate` and `render` share. */

import type { Command } from 'commander';
import { escapeControlCharacters } from '../core/text.ts';
import type { InputOptions } from '../validate/options.ts';
import { collectValues, createGroupOption } from './options.ts';
import { printMessage } from './output.ts';

/** Adds the flags that say where schemas are, which `explain` has too. */
export function addSchemaOptions(command: Command): Command {
  return command
    .option('--offline', 'as --fetch, from the cache alone')
    .option(
      '--kubernetes <X.Y>',
      'the release for built-in kinds and charts; repeat it to validate against each',
      collectValues,
    )
    .option('--catalog <dir|url>', 'where to find schemas; repeat it to try several in order', collectValues)
    .option('--crd <input>', 'CRDs or an OpenAPI document; may be repeated', collectValues)
    .addOption(createGroupOption())
    .option('--token-env <name>', 'the environment variable with a token for the first catalog URL');
}

export function addInputOptions(command: Command): Command {
  command
    .argument('[input...]', 'files, directories, URLs, or - for standard input', ['.'])
    .option('--fetch', 'download the charts and bases that the input installs, and any schema that is missing');
  return addSchemaOptions(command)
    .option('--existing <input>', 'objects that each cluster already has; may be repeated', collectValues)
    .option('--values <file>', 'values for a chart that is an input; each use is one rendering', collectValues)
    .option('--exclude <glob>', 'leave out these files; may be repeated', collectValues)
    .option('--skip <pattern>', 'leave out a kind, a group or group/Kind; may be repeated', collectValues)
    .option('--no-render', 'take files as they are, without kustomize, Helm, Flux or Argo CD');
}

/** Returns the library's options for the flags of `command` and the `.schemacat.yaml` of `inputs`. */
export async function readInputOptions<Flags>(command: Command, inputs: string[]): Promise<InputOptions & Flags> {
  (await import('./config.ts')).applyConfig(command, inputs);
  const { catalog, crd, ...flags } = command.opts();
  const onProgress = (line: string): void => printMessage(escapeControlCharacters(line));
  return { ...(flags as Flags), catalogs: catalog, crds: crd, onProgress };
}
