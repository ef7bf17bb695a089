import type { Command } from 'commander';
import type { BuildProgress, BuildResult } from '../catalog/result.ts';
import { formatKubeconformCommand, formatReleaseCommand, formatValidateCommand } from '../convert/usage.ts';
import { escapeControlCharacters, formatCount } from '../core/text.ts';
import { runInterruptible } from './interrupt.ts';
import { collectValues, createThreadsOption, parsePositiveInteger } from './options.ts';
import { printMessage, printNotes, printResult, reportProblems } from './output.ts';

interface BuildFlags {
  config: string;
  output: string;
  source?: string[];
  prune?: boolean;
  offline?: boolean;
  concurrency?: number;
  timeout?: number;
  threads?: number;
}

export function addBuildCommand(program: Command): void {
  program
    .command('build')
    .description('crawl a source list and update a catalog')
    .option('-c, --config <file>', 'the source list', 'sources.yaml')
    .option('-o, --output <dir>', "the catalog's directory", 'out')
    .option(
      '--source <name>',
      'crawl only this source, and keep the rest of the catalog; may be repeated',
      collectValues,
    )
    .option('--prune', 'remove retired schemas and releases')
    .option('--offline', 'contact no source; regenerate outdated schemas from the stored definitions')
    .option('--concurrency <count>', 'sources to crawl concurrently (default: 6)', parsePositiveInteger)
    .option('--timeout <seconds>', 'the time limit for downloading one source (default: 300)', parsePositiveInteger)
    .addOption(createThreadsOption())
    .action(async ({ timeout, source, ...flags }: BuildFlags) => {
      const { build } = await import('../catalog/build.ts');
      const pendingBuild = runInterruptible((signal) =>
        build({ ...flags, sources: source, timeoutSeconds: timeout, signal, onProgress: printProgress }),
      );
      printBuildResult(await pendingBuild.finally(() => setStatusLine('')), flags.output);
    });
}

/** Overwrites the current line of stderr with `line`, if stderr is a terminal. */
function setStatusLine(line: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${line.slice(0, (process.stderr.columns || 80) - 1)}`);
}

function printProgress({ total, done, running, ended }: BuildProgress): void {
  setStatusLine('');
  if (ended)
    printMessage(escapeControlCharacters(`${ended.name}${ended.version ? ` ${ended.version}` : ''}: ${ended.status}`));
  setStatusLine(`[${done}/${total}] ${running.join(', ') || 'writing'}`);
}

function printBuildResult(
  { index, sources, remade, changed, problems, notes }: BuildResult,
  outputDirectory: string,
): void {
  printNotes(notes);
  reportProblems(problems);
  const counts = (['updated', 'unchanged', 'failed'] as const).map(
    (status) => `${sources.filter((source) => source.status === status).length} ${status}`,
  );
  if (sources.length > 0) printMessage(`Sources: ${counts.join(', ')}.`);
  if (remade > 0) printMessage(`Regenerated ${formatCount(remade, 'schema')} from the stored definitions.`);
  if (index.schemas.length === 0) return;
  printMessage(
    `${outputDirectory} has ${formatCount(index.schemas.length, 'schema')}${index.releases ? ` and ${formatCount(index.releases.length, 'release')}` : ''}${changed ? '' : ', and was up to date'}. Serve it over HTTP to browse it. To check manifests:`,
  );
  printResult(`${formatKubeconformCommand(outputDirectory)}\n`);
  printResult(`${formatValidateCommand(outputDirectory)}\n`);
  const releaseCommand = formatReleaseCommand(outputDirectory, index);
  if (!releaseCommand) return;
  printMessage('To check them against one release of Kubernetes:');
  printResult(`${releaseCommand}\n`);
}
