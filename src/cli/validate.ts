import { type Command, Option } from 'commander';
import { formatSummary } from '../core/manifest/result.ts';
import type { FindingFormat } from '../validate/reports/report.ts';
import { addInputOptions, readInputOptions } from './input-options.ts';
import { runInterruptible } from './interrupt.ts';
import { printMessage, printNotes, printResult, reportProblems } from './output.ts';
import { runWithProgress } from './progress.ts';

export function addValidateCommand(program: Command): void {
  addInputOptions(program.command('validate').description('check manifests as the API server would'))
    .option('--base <dir|rev>', 'what is deployed now; an object found there is validated as an update')
    .option('--new-only', 'report only what --base does not have')
    .option('--fail-on-warnings', 'exit with 1 on a warning too')
    .option('--fail-on-unchecked', 'exit with 1 if anything that is deployed was not checked')
    .option('--no-strict', 'accept unknown fields and duplicate keys')
    .option('--ignore-missing-schemas', 'skip the kinds whose API group has no schemas')
    .option('--verbose', 'list each root, each resource with its schema, and each ignored file')
    .addOption(
      new Option('--format <format>', 'how to print findings')
        .choices(['text', 'json', 'github', 'junit', 'sarif'])
        .default('text'),
    )
    .action(async (inputs: string[], _, command: Command) => {
      const { format, ...options } = await readInputOptions<{ format: FindingFormat }>(command, inputs);
      const { validate } = await import('../validate/validate.ts');
      const { formatFindings } = await import('../validate/reports/report.ts');
      const isForTerminal = format === 'text' && process.stdout.isTTY;
      const result = await runInterruptible((signal) =>
        runWithProgress((callbacks) =>
          validate(inputs, {
            ...options,
            ...callbacks,
            listManifests: format === 'junit',
            sourceLines: isForTerminal,
            signal,
          }),
        ),
      );
      if (isForTerminal) {
        const { formatForTerminal } = await import('../validate/reports/terminal.ts');
        const hasFetched = Boolean(options.fetch || options.offline);
        printResult(formatForTerminal(result, { stream: process.stdout, hasFetched }));
      } else printResult(formatFindings(result, format));
      printNotes(result.notes);
      // The terminal report lists a problem under its file.
      reportProblems(result.problems.filter(({ file }) => !isForTerminal || file === undefined));
      printMessage(`${formatSummary(result)}: ${result.valid ? 'passed' : 'failed'}.`);
      if (!result.valid) process.exitCode ||= 1;
    });
}
