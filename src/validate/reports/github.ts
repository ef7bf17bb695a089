/** Workflow commands, which GitHub shows as annotations on the lines of a pull request. */

import type { ValidateResult } from '../../core/manifest/result.ts';
import { escapeControlCharacters } from '../../core/text.ts';
import { formatEntry, formatInventory, listEntries } from './text.ts';

const escapeData = (text: string): string => escapeControlCharacters(text).replaceAll('%', '%25');
const escapeProperty = (text: string): string => escapeData(text).replaceAll(':', '%3A').replaceAll(',', '%2C');

function formatCommand(name: string, properties: Record<string, string | number | undefined>, message: string): string {
  const pairs = Object.entries(properties).flatMap(([key, value]) =>
    value === undefined ? [] : `${key}=${escapeProperty(String(value))}`,
  );
  return `::${name} ${pairs.join(',')}::${escapeData(message)}`;
}

/** GitHub shows only ten annotations for each step, and logs only the message. So the message repeats the location. */
export function formatGithub(result: ValidateResult): string[] {
  const inventory = formatInventory(result);
  return [
    ...(inventory.length > 0 ? ['::group::Roots, resources and ignored files', ...inventory, '::endgroup::'] : []),
    ...listEntries(result).map(({ finding, level }) => {
      const { file, line, column: col, resource } = finding;
      const isUnchecked = level === 'unchecked';
      const message = formatEntry({ finding, level: isUnchecked ? level : 'error' });
      return formatCommand(
        isUnchecked ? 'notice' : level,
        { file, line, col, title: resource || 'schemacat' },
        message,
      );
    }),
    ...result.problems.map(({ file, line = file === undefined ? undefined : 1, message }) =>
      formatCommand('error', { file, line, title: 'schemacat' }, message),
    ),
  ];
}
