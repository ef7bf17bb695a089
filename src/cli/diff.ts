import { type Command, Option } from 'commander';
import type { DiffFormat } from '../diff/report.ts';
import { createGroupOption } from './options.ts';
import { printResult } from './output.ts';

interface DiffFlags {
  format: DiffFormat;
  failOnBreaking?: boolean;
  group?: string;
}

export function addDiffCommand(program: Command): void {
  program
    .command('diff')
    .description('compare two catalogs or sets of CRDs, and mark the changes that can break manifests')
    .argument('<old>', "a catalog's directory, or a file, directory or URL with CRDs")
    .argument('<new>', 'the same, after the change')
    .addOption(
      new Option('--format <format>', 'the output format').choices(['text', 'markdown', 'json']).default('text'),
    )
    .option('--fail-on-breaking', 'exit with 1 if a change can break a manifest')
    .addOption(createGroupOption())
    .action(async (before: string, after: string, { format, failOnBreaking, group }: DiffFlags) => {
      const { diff } = await import('../diff/diff.ts');
      const { formatDiff } = await import('../diff/report.ts');
      const changes = await diff(before, after, { group });
      printResult(formatDiff(changes, format));
      if (failOnBreaking && changes.breaking) process.exitCode = 1;
    });
}
