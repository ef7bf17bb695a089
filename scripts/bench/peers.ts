// Compares schemacat with alternative tools. A row is printed only if its peer was given on the command line.
import { basename } from 'node:path';
import { createConvertCommand } from './converting.ts';
import { getTemporaryPath, OUTPUT_DIRECTORY, writeSourceList } from './files.ts';
import { type Command, createCliCommand, measureMedians, measurePeakMemory, runCommand } from './measure.ts';
import { formatMegabytes, printRow, printSpeedup } from './table.ts';

/** Uses `build` rather than `convert -o`, because `validate` needs a catalog's definitions to run all its checks. */
function buildCatalog(path: string, name: string): string {
  const directory = getTemporaryPath(name);
  runCommand(
    createCliCommand(['build', '-c', writeSourceList(name, [{ name, path }]), '-o', directory], { maxExitCode: 1 }),
  );
  return directory;
}

const createValidateCommand = (catalog: string, path: string): Command =>
  createCliCommand(['validate', '--catalog', catalog, path], { maxExitCode: 1 });

function createKubeconformCommand(schemaDirectory: string, path: string): Command {
  const location = `${schemaDirectory}/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json`;
  return { program: 'kubeconform', args: ['-n', '2', '-strict', '-schema-location', location, path], maxExitCode: 1 };
}

export function compareConverters(extractor: string, directories: string[], rounds: number): void {
  for (const directory of directories) {
    const extract = { program: extractor, args: [directory, OUTPUT_DIRECTORY], clean: OUTPUT_DIRECTORY };
    const [time, peerTime] = measureMedians(rounds, createConvertCommand(directory), extract);
    printSpeedup(`\`convert -o\` of ${basename(directory)}`, time, 'the extractor', peerTime);
  }
}

export function compareCustomResources(extractor: string, crds: string, manifests: string[], rounds: number): void {
  const [catalog, peerSchemas] = [buildCatalog(crds, 'custom'), getTemporaryPath('peer-schemas')];
  runCommand({ program: extractor, args: [crds, peerSchemas] });
  for (const path of manifests) {
    const [validateTime, kubeconformTime, peerTime] = measureMedians(
      rounds,
      createValidateCommand(catalog, path),
      createKubeconformCommand(`${catalog}/standalone-strict`, path),
      createKubeconformCommand(peerSchemas, path),
    );
    printSpeedup(`\`validate\` on ${basename(path)}`, validateTime, "kubeconform on the extractor's schemas", peerTime);
    printSpeedup(
      `kubeconform on ${basename(path)}, with our schemas`,
      kubeconformTime,
      "with the extractor's",
      peerTime,
    );
  }
}

export function compareBuiltInKinds(swagger: string, manifests: string[], rounds: number): void {
  const catalog = buildCatalog(swagger, 'built-in');
  for (const path of manifests) {
    const validate = createValidateCommand(catalog, path);
    const kubeconform = createKubeconformCommand(`${catalog}/standalone-strict`, path);
    const [time, peerTime] = measureMedians(rounds, validate, kubeconform);
    printSpeedup(`\`validate\` on ${basename(path)}`, time, 'kubeconform on our schemas', peerTime);
    printRow('its peak memory', formatMegabytes(measurePeakMemory(validate)), '');
  }
}
