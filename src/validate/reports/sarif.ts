/** SARIF 2.1.0, as GitHub's code scanning reads it. */

import { isAbsolute, normalize, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { ValidateResult } from '../../core/manifest/result.ts';
import { VERSION } from '../../io/package.ts';
import { isUrl } from '../../load/arguments.ts';
import { RULES, type RuleCode } from './rules.ts';
import { describeFinding, listEntries, listProblemEntries, type ReportEntry } from './text.ts';

function toUri(file: string): string {
  if (isUrl(file)) return file;
  return isAbsolute(file) ? pathToFileURL(file).href : normalize(file).split(sep).map(encodeURIComponent).join('/');
}

/** In a SARIF message, unescaped square brackets make a link. */
const createMessage = (text: string): object => ({ text: text.replace(/\[([^\]]*)\]\(/g, '\\[$1\\](') });

function createSarifResult({ finding, level }: ReportEntry): object {
  const { code, file, line, column } = finding;
  const region = { startLine: line, startColumn: column, endLine: line, endColumn: column + 1 };
  const physicalLocation = { artifactLocation: { uri: toUri(file) }, region };
  return {
    ruleId: code,
    level: level === 'unchecked' ? 'note' : level,
    message: createMessage(describeFinding(finding)),
    locations: [{ physicalLocation }],
  };
}

function createRule(id: string): object {
  const [description, help] = RULES[id as RuleCode];
  return {
    id,
    shortDescription: { text: description },
    fullDescription: { text: `${description}. ${help}` },
    help: { text: help },
  };
}

/**
 * Code scanning makes alerts only of results, and a result needs a location, so a problem that is in no file is only a
 * notification. There are no `partialFingerprints`: upload-sarif computes them, and warns of any that differ from its own.
 */
export function createSarifLog(result: ValidateResult): object {
  const { problems, counts, roots, resources, ignored } = result;
  const entries = [...listEntries(result), ...listProblemEntries(problems)];
  const rules = [...new Set(entries.map(({ finding }) => finding.code))].sort().map(createRule);
  const toolExecutionNotifications = problems.map(({ code, message }) => ({
    descriptor: { id: code },
    level: 'error',
    message: createMessage(message),
  }));
  const run = {
    tool: { driver: { name: 'schemacat', version: VERSION, rules } },
    invocations: [{ executionSuccessful: problems.length === 0, toolExecutionNotifications }],
    columnKind: 'utf16CodeUnits',
    results: entries.map(createSarifResult),
    properties: { counts, roots, resources, ignored },
  };
  return { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] };
}
