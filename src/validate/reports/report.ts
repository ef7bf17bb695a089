import type { ValidateResult } from '../../core/manifest/result.ts';
import { formatGithub } from './github.ts';
import { formatJunit } from './junit.ts';
import { createSarifLog } from './sarif.ts';
import { formatEntry, formatInventory, listEntries } from './text.ts';

export type FindingFormat = 'text' | 'json' | 'github' | 'junit' | 'sarif';

const FORMATTERS: Record<FindingFormat, (result: ValidateResult) => string[]> = {
  text: (result) => [...formatInventory(result), ...listEntries(result).map(formatEntry)],
  json: (result) => [JSON.stringify(result, null, 2)],
  github: formatGithub,
  junit: formatJunit,
  sarif: (result) => [JSON.stringify(createSarifLog(result), null, 2)],
};

export function formatFindings(result: ValidateResult, format: FindingFormat): string {
  return FORMATTERS[format](result)
    .map((line) => `${line}\n`)
    .join('');
}
