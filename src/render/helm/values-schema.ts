/** A chart's values.schema.json: whether helm may load it, and the violations that helm reports. */

import type { FieldFinding } from '../../core/finding.ts';
import { iterateFields, type Json } from '../../core/json.ts';
import { parsePointer } from '../../core/pointer.ts';
import { readChartFiles } from './archive.ts';

/** helm has these built in, and downloads any other `$schema`. */
const STANDARD_META_SCHEMA = /^https?:\/\/json-schema\.org\/((draft-0[467]|draft\/(2019-09|2020-12))\/)?schema#?$/;

function parseSchema(text: string): Json {
  try {
    return JSON.parse(text);
  } catch {
    // helm reports the syntax error, before it resolves any reference.
    return null;
  }
}

/** Returns the URLs and paths that helm would load to apply the schemas of the chart at `chartPath`. */
export async function listExternalReferences(chartPath: string): Promise<string[]> {
  return (await readChartFiles(chartPath, (path) => /(^|\/)values\.schema\.json$/.test(path)))
    .flatMap((text) => [...iterateFields(parseSchema(text))])
    .flatMap(([path, value]) => {
      if (typeof value !== 'string') return [];
      const isReference = /^\$(ref|dynamicRef|recursiveRef)$/.test(String(path.at(-1))) && !value.startsWith('#');
      return (isReference || path.at(-1) === '$schema') && !STANDARD_META_SCHEMA.test(value) ? value : [];
    });
}

const VIOLATION_HEADER = "values don't meet the specifications of the schema";

/**
 * Parses the violations in helm's `stderr`, with paths from the top of the values. helm lists them under the name of each
 * chart, as `- at '/a/b': reason`, or before 3.18 as `- a.b: reason`.
 */
export function parseSchemaViolations(stderr: string, chartName: string | undefined): FieldFinding[] {
  if (!stderr.includes(VIOLATION_HEADER)) return [];
  let prefix: string[] = [];
  return stderr
    .slice(stderr.indexOf(VIOLATION_HEADER))
    .split('\n')
    .flatMap((line): FieldFinding[] => {
      const [, name] = /^([\w.-]+):$/.exec(line) ?? [];
      if (name) prefix = name === chartName ? [] : [name];
      const [match, pointer, dottedPath = '', reason = ''] =
        /^\s*- (?:at '([^']*)'|([\w.()-]+)): (.*)/.exec(line) ?? [];
      // Such a line only introduces the violations that are nested below it.
      if (!match || /^(validation|'\w+') failed$/.test(reason)) return [];
      const steps =
        pointer === undefined ? dottedPath.split('.').filter((step) => step !== '(root)') : parsePointer(pointer);
      const extraKey = /^additional propert\w+ '?([^\s',]+)/i.exec(reason)?.[1];
      const message = `the chart's schema says: ${reason}`;
      const isMissingField = /^missing propert|is required$/.test(reason) || undefined;
      return [{ path: [...prefix, ...steps, ...(extraKey ? [extraKey] : [])], code: 'value', message, isMissingField }];
    });
}
