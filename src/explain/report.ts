/** Formats an explanation. The text has the layout of `kubectl explain`. */

import { dump } from 'js-yaml';
import type { ExplainedField, ExplainedRule, FieldSummary } from '../core/explain/explanation.ts';
import { formatYamlValue } from '../core/explain/yaml-value.ts';
import type { JsonObject } from '../core/json.ts';
import { escapeCharacter, escapeControlCharacters, toSingleLine } from '../core/text.ts';
import type { Explanation } from './explain.ts';

export type ExplanationFormat = 'text' | 'json';

const LINE_WIDTH = 80;
const INDENT = '    ';

/** Wraps each line of `text` between words. A continuation keeps the indentation of its line, plus `hangingIndent`. */
function wrapText(text: string, indent: string, hangingIndent = ''): string[] {
  return text.split(/\r?\n/).flatMap((paragraph) => {
    const margin = indent + ' '.repeat(Math.min(paragraph.search(/\S|$/), LINE_WIDTH / 2));
    const [first = '', ...words] = paragraph.trim().split(/\s+/);
    const lines = [first && margin + first];
    for (const word of words) {
      if (`${lines.at(-1)} ${word}`.length > LINE_WIDTH) lines.push(margin + hangingIndent + word);
      else lines[lines.length - 1] += ` ${word}`;
    }
    return lines;
  });
}

function formatRule({ statement, expression, appliesTo, onUpdate }: ExplainedRule, indent: string): string[] {
  const context = [onUpdate && 'on update', appliesTo].filter(Boolean).join(', ');
  const celText = expression && `CEL: ${toSingleLine(expression)}`;
  return [
    ...wrapText(`- ${context && `${context}: `}${statement ? toSingleLine(statement) : celText}`, indent, '  '),
    ...(statement && celText ? wrapText(celText, `${indent}  `, '  ') : []),
  ];
}

const formatSignature = ({ name, type, required }: FieldSummary, separator: string): string =>
  `${name}${separator}<${type}>${required ? ' -required-' : ''}`;

/** Each line is escaped here, so that the tab after a field's name is the only control character in the output. */
const escapeLines = (lines: string[]): string[] => lines.map(escapeControlCharacters);

function formatChild(field: FieldSummary | ExplainedField, indent: string): string[] {
  const signature = indent + formatSignature({ ...field, name: escapeControlCharacters(field.name) }, '\t');
  if (!('rules' in field))
    return [signature, ...(field.fields ?? []).flatMap((child) => formatChild(child, `${indent}  `))];
  const details = [
    ...(field.enum ? wrapText(`enum: ${field.enum.map(formatYamlValue).join(', ')}`, indent, '  ') : []),
    ...(field.default === undefined ? [] : [`${indent}default: ${formatYamlValue(field.default)}`]),
    ...wrapText(field.description?.trim() || '<no description>', INDENT),
    ...(field.rules.length > 0 ? [`${indent}rules:`] : []),
    ...field.rules.flatMap((rule) => formatRule(rule, INDENT)),
  ];
  return [signature, ...escapeLines(details), ''];
}

const formatSection = (title: string, lines: string[]): string[] =>
  lines.length > 0 ? ['', `${title}:`, ...lines] : [];

function formatText(explanation: Explanation): string {
  const { group, kind, version, path, format, description, rules, parentRules, fields } = explanation;
  const header = [
    ...(group ? [`GROUP:      ${group}`] : []),
    `KIND:       ${kind}`,
    `VERSION:    ${version}`,
    ...(path ? ['', `FIELD: ${formatSignature(explanation, ' ')}`] : []),
    ...(format ? [`FORMAT: ${format}`] : []),
    ...(explanation.default === undefined ? [] : [`DEFAULT: ${formatYamlValue(explanation.default)}`]),
    ...(explanation.enum ? ['ENUM:', ...explanation.enum.map((value) => INDENT + formatYamlValue(value))] : []),
    ...formatSection('DESCRIPTION', wrapText(description?.trim() || '<empty>', INDENT)),
    ...formatSection(
      'RULES',
      rules.flatMap((rule) => formatRule(rule, INDENT)),
    ),
    ...formatSection(
      'RULES OF THE ENCLOSING OBJECT',
      parentRules.flatMap((rule) => formatRule(rule, INDENT)),
    ),
  ];
  const lines = [
    ...escapeLines(header),
    ...formatSection(
      'FIELDS',
      fields.flatMap((field) => formatChild(field, '  ')),
    ),
  ];
  return `${lines.join('\n').trimEnd()}\n`;
}

/** JSON.stringify escapes only the C0 controls. */
const formatJson = (value: unknown): string =>
  `${JSON.stringify(value, null, 2).replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g, escapeCharacter)}\n`;

/** YAML leaves bidirectional controls unescaped, so a manifest that has one is written as JSON, which is YAML too. */
function formatManifest(manifest: JsonObject): string {
  const text = dump(manifest, { lineWidth: -1, noRefs: true });
  return escapeLines(text.split('\n')).join('\n') === text ? text : formatJson(manifest);
}

/** If `explanation` has an example, only that is formatted. */
export function formatExplanation(explanation: Explanation, format: ExplanationFormat = 'text'): string {
  const { example } = explanation;
  if (format === 'json') return formatJson(example ?? explanation);
  return example ? formatManifest(example) : formatText(explanation);
}
