import type { Command } from 'commander';
import { escapeControlCharacters, formatCount } from '../core/text.ts';
import { runInterruptible } from './interrupt.ts';
import { parsePositiveInteger } from './options.ts';
import { printMessage, printNotes, printResult } from './output.ts';

interface AddFlags {
  config: string;
  name?: string;
  chart?: string;
  dryRun?: boolean;
  timeout?: number;
}

export function addAddCommand(program: Command): void {
  program
    .command('add')
    .description('find the CRDs of a project and append it to a source list')
    .argument('<target>', 'the URL of a git repository, chart or file; or a name or API group of the public list')
    .option('-c, --config <file>', 'the source list', 'sources.yaml')
    .option('--name <name>', "the entry's name (default: that of the repository or chart)")
    .option('--chart <name>', 'the chart, if the URL is a Helm repository')
    .option('--dry-run', 'print the entry and leave the list unchanged')
    .option('--timeout <seconds>', 'the time limit for finding and building it (default: 300)', parsePositiveInteger)
    .action(async (target: string, { timeout, ...flags }: AddFlags) => {
      const { addSource } = await import('../add/add.ts');
      const { entries, text, trial, notes } = await runInterruptible((signal) =>
        addSource(target, { ...flags, timeoutSeconds: timeout, signal }),
      );
      printResult(text);
      printNotes(notes);
      if (trial) {
        const origin = trial.version ? ` from ${escapeControlCharacters(trial.version)}` : '';
        printMessage(`The entry builds ${formatCount(trial.schemaCount, 'schema')}${origin}.`);
      }
      if (entries.length > 0 && !flags.dryRun) {
        printMessage(`Added ${formatCount(entries.length, 'source')} to ${flags.config}.`);
      }
    });
}
