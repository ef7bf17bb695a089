import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { SchemacatError } from '../core/problem.ts';
import { tryRealPath } from '../io/files.ts';
import type { InputArgument } from '../load/arguments.ts';
import { readInput } from '../load/input.ts';
import type { ValuesFile } from '../render/helm/standalone-chart.ts';

/** Reads the files of `--values`, which apply to the charts among `args`. */
export function loadChartValues(paths: readonly string[], args: readonly InputArgument[]): ValuesFile[] {
  const isChart = (argument: InputArgument): boolean =>
    typeof argument === 'string' && (basename(argument) === 'Chart.yaml' || existsSync(join(argument, 'Chart.yaml')));
  if (paths.length > 0 && !args.some(isChart))
    throw new SchemacatError('usage', '--values needs the directory of a chart as an input');
  return [...new Set(paths)].map((name) => {
    const path = tryRealPath(name);
    if (!path) throw new SchemacatError('usage', `--values ${name} does not exist`);
    return { path, label: name, read: () => ({ name, text: readInput({ name, content: { path } }).text }) };
  });
}
