import { type Command, Option } from 'commander';
import type { ExplanationFormat } from '../explain/report.ts';
import { addSchemaOptions, readInputOptions } from './input-options.ts';
import { runInterruptible } from './interrupt.ts';
import { printNotes, printResult, reportProblems } from './output.ts';

export function addExplainCommand(program: Command): void {
  const explainCommand = program
    .command('explain')
    .description("print a field's type, description, default and rules")
    .argument('<kind[.field...]>', 'such as deployment.spec.strategy, svc or certificate.cert-manager.io.spec')
    .option('--api-version <group/version>', 'the version to explain (default: the preferred one)')
    .option('--recursive', 'list the names and types of all nested fields')
    .addOption(
      new Option('--example', 'print a minimal manifest of the kind that passes validate').conflicts('recursive'),
    )
    .option('--fetch', 'download the schema if it is missing');
  addSchemaOptions(explainCommand)
    .addOption(new Option('--format <format>', 'how to print the field').choices(['text', 'json']).default('text'))
    .action(async (query: string, _, command: Command) => {
      const { format, ...options } = await readInputOptions<{ format: ExplanationFormat }>(command, []);
      const { explain } = await import('../explain/explain.ts');
      const { formatExplanation } = await import('../explain/report.ts');
      const explanation = await runInterruptible((signal) => explain(query, { ...options, signal }));
      printResult(formatExplanation(explanation, format));
      printNotes(explanation.notes);
      reportProblems(explanation.problems);
    });
}
