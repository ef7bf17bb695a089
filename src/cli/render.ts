import { type Command, Option } from 'commander';
import { SchemacatError } from '../core/problem.ts';
import type { RenderOptions, RenderOutput } from '../validate/render.ts';
import { addInputOptions, readInputOptions } from './input-options.ts';
import { runInterruptible } from './interrupt.ts';
import { collectValues } from './options.ts';
import { printMessage, printNotes, printResult, reportProblems } from './output.ts';
import { runWithProgress } from './progress.ts';

interface RenderFlags {
  root?: string[];
  base?: string;
  format?: 'yaml' | 'text' | 'markdown' | 'json';
}

async function renderOutput(
  inputs: string[],
  { base, format, ...options }: RenderOptions & RenderFlags,
): Promise<Omit<RenderOutput, 'resources'> & { text: string; notes?: string[] }> {
  if (base !== undefined) {
    const [{ renderChanges }, { formatChanges }] = await Promise.all([
      import('../validate/changes.ts'),
      import('../validate/reports/changes.ts'),
    ]);
    const changes = await renderChanges(inputs, { ...options, base });
    return { ...changes, text: formatChanges(changes, format === 'json' || format === 'markdown' ? format : 'text') };
  }
  if (format === 'markdown') throw new SchemacatError('usage', '--format markdown needs --base');
  const { formatRendered, render } = await import('../validate/render.ts');
  const output = await render(inputs, options);
  return { ...output, text: formatRendered(output, format === 'json' ? format : 'yaml') };
}

export function addRenderCommand(program: Command): void {
  addInputOptions(program.command('render').description('print what is deployed, with the values of Secrets masked'))
    .option('--root <name>', 'print only this root; may be repeated', collectValues)
    .option('--base <dir|rev>', 'print what has changed in each cluster since this revision')
    .addOption(
      new Option('--format <format>', 'yaml or json; with --base, text, markdown or json').choices([
        'yaml',
        'text',
        'markdown',
        'json',
      ]),
    )
    .action(async (inputs: string[], _, command: Command) => {
      const { root: roots, ...flags } = await readInputOptions<RenderFlags>(command, inputs);
      const {
        text,
        notes = [],
        unchecked,
        problems,
      } = await runInterruptible((signal) =>
        runWithProgress((callbacks) => renderOutput(inputs, { ...flags, ...callbacks, roots, signal })),
      );
      const { formatEntry } = await import('../validate/reports/text.ts');
      printNotes(notes);
      printResult(text);
      for (const finding of unchecked) printMessage(formatEntry({ finding, level: 'unchecked' }));
      reportProblems(problems);
    });
}
