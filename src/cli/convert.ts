import type { Command } from 'commander';
import type { ConvertOptions } from '../convert/convert.ts';
import type { RuleCounts, SchemaSummary } from '../convert/job.ts';
import { formatKubeconformCommand } from '../convert/usage.ts';
import { describeKind } from '../core/definition/definition.ts';
import { SchemacatError } from '../core/problem.ts';
import { escapeControlCharacters, formatCount, formatTruncatedList, toSingleLine } from '../core/text.ts';
import type { LoadedDefinition } from '../load/definitions.ts';
import { runInterruptible } from './interrupt.ts';
import { createGroupOption, createThreadsOption } from './options.ts';
import { printMessage, printNotes, printResult, reportProblems } from './output.ts';

interface ConvertFlags {
  output?: string;
  strict: boolean;
  group?: string;
  kind?: string;
  apiVersion?: string;
  listUnenforced?: boolean;
  threads?: number;
}

export function addConvertCommand(program: Command): void {
  program
    .command('convert')
    .description('convert CRDs and OpenAPI documents to JSON Schemas')
    .argument('<input...>', 'files, directories, URLs, or - for standard input')
    .option(
      '-o, --output <dir>',
      'write both variants of every kind to this directory, instead of one schema to standard output',
    )
    .option('--no-strict', 'print the variant that allows unknown fields')
    .addOption(createGroupOption())
    .option('--kind <kind>', 'only this kind')
    .option('--api-version <version>', 'only this version, such as v1 or apps/v1')
    .option('--list-unenforced', 'list the CEL rules that the schemas do not fully enforce')
    .addOption(createThreadsOption())
    .action(async (inputs: string[], flags: ConvertFlags) => {
      const { group, kind, apiVersion } = flags;
      const options = { group, kinds: kind ? [kind] : undefined, versions: apiVersion ? [apiVersion] : undefined };
      await (flags.output === undefined
        ? convertToStdout(inputs, options, flags)
        : convertToDirectory(inputs, flags.output, options, flags));
    });
}

async function convertToDirectory(
  inputs: string[],
  outputDirectory: string,
  options: ConvertOptions,
  flags: ConvertFlags,
): Promise<void> {
  const { convertToFolder } = await import('../convert/convert.ts');
  const { schemas, problems, notes } = await runInterruptible((signal) =>
    convertToFolder(inputs, outputDirectory, { ...options, threads: flags.threads, signal }),
  );
  printNotes(notes);
  printRuleSummary(schemas, flags);
  reportProblems(problems);
  if (schemas.length === 0) return;
  printMessage(
    `Wrote ${formatCount(schemas.length, 'schema')} to ${outputDirectory}, strict and non-strict. To check manifests:`,
  );
  printResult(`${formatKubeconformCommand(outputDirectory, { strict: flags.strict })}\n`);
}

async function convertToStdout(inputs: string[], options: ConvertOptions, flags: ConvertFlags): Promise<void> {
  const { findDefinitions } = await import('../convert/convert.ts');
  const { summarizeSchema, tryConvert } = await import('../convert/job.ts');
  const { toSchemas } = await import('../core/jsonschema/schemas.ts');
  const { found, problems, notes } = await findDefinitions(inputs, options);
  printNotes(notes);
  reportProblems(problems.splice(0));
  const selected = found.length > 0 ? selectDefinition(found) : undefined;
  const schemas = selected && tryConvert(selected, problems, toSchemas);
  reportProblems(problems);
  if (!schemas) return;
  printResult(flags.strict ? schemas.strict : schemas.nonStrict);
  printRuleSummary([summarizeSchema(selected, schemas)], flags);
}

function selectDefinition(found: LoadedDefinition[]): LoadedDefinition {
  const kinds = new Set(found.map(({ definition }) => `${definition.group}/${definition.kind}`));
  const storageVersions = found.filter(({ definition }) => definition.storage);
  const [candidate, ...others] = kinds.size === 1 && storageVersions.length === 1 ? storageVersions : found;
  if (candidate && others.length === 0) return candidate;
  const names = formatTruncatedList(
    found.map(({ definition }) => describeKind(definition)),
    12,
  );
  const remedy = 'choose one with --kind and --api-version, or write them all with -o DIR';
  throw new SchemacatError('usage', `the input has ${found.length} schemas (${names}); ${remedy}`);
}

function printRuleSummary(schemas: SchemaSummary[], { listUnenforced }: ConvertFlags): void {
  printNotes(schemas.flatMap((schema) => schema.notes.map((note) => `${describeKind(schema)}: ${note}`)));
  for (const schema of listUnenforced ? schemas : []) {
    for (const { path, rule, status, reason } of schema.unenforced) {
      printMessage(
        escapeControlCharacters(
          `${status}: ${describeKind(schema)} ${path || '(root)'}: ${toSingleLine(rule)} (${reason})`,
        ),
      );
    }
  }
  const sumRules = (key: keyof RuleCounts): number => schemas.reduce((sum, { rules }) => sum + rules[key], 0);
  if (sumRules('total') === 0) return;
  const remainingCount = sumRules('total') - sumRules('enforced');
  const partialSuffix = sumRules('partial') > 0 ? `, ${sumRules('partial')} more in part` : '';
  const hint = remainingCount > 0 && !listUnenforced ? '; --list-unenforced shows the rest' : '';
  printMessage(`CEL rules: ${sumRules('enforced')} of ${sumRules('total')} enforced${partialSuffix}${hint}.`);
}
