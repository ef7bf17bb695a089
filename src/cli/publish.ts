import { appendFileSync } from 'node:fs';
import type { Command } from 'commander';
import { withPathInErrors } from '../io/files.ts';
import { runInterruptible } from './interrupt.ts';
import { printMessage, printNotes, printResult } from './output.ts';

interface PublishFlags {
  repo: string;
  branch: string;
  tag?: boolean;
  allowRemovals?: boolean;
  allowDamaged?: boolean;
  allowRollback?: boolean;
  summary?: string;
}

export function addPublishCommand(program: Command): void {
  program
    .command('publish')
    .description('commit a catalog to a git branch and push it')
    .argument('<dir>', "the catalog's directory")
    .requiredOption('--repo <url>', 'the repository to push to')
    .option('--branch <name>', 'the branch, created if it does not exist', 'gh-pages')
    .option('--tag', 'also tag a new commit as catalog-YYYY-MM-DD')
    .option('--allow-removals', 'publish even if that removes published schemas')
    .option('--allow-damaged', 'publish even if files do not match index.json')
    .option('--allow-rollback', 'publish even if the branch has a newer build')
    .option('--summary <file>', 'append a Markdown report of the changes to this file')
    .action(async (directory: string, { summary, ...flags }: PublishFlags) => {
      const { publish } = await import('../publish/publish.ts');
      const { formatJobSummary } = await import('../publish/message.ts');
      const { summarizeDiff } = await import('../diff/report.ts');
      const { commit, tag, diff, index, newlyFailing, notes } = await runInterruptible((signal) =>
        publish({ folder: directory, ...flags, signal }),
      );
      printNotes(notes);
      if (summary)
        withPathInErrors(summary, () => appendFileSync(summary, formatJobSummary(diff, index, newlyFailing)));
      if (!commit) return printMessage(`No change: ${flags.branch} is up to date.`);
      printMessage(`Published to ${flags.branch}${tag ? ` and tagged ${tag}` : ''}: ${summarizeDiff(diff)}.`);
      printResult(`${commit}\n`);
    });
}
