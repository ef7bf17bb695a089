/** Validates CronJob schedules, following `ParseStandard` in robfig/cron. */

import { GO_DURATION } from '../pattern/grammars.ts';
import { getTrustedMatcher } from '../pattern/matcher.ts';

interface CronField {
  min: number;
  max: number;
  /** Aliases of the values, starting at `min`. */
  names?: string[];
}

const CRON_FIELDS: CronField[] = [
  { min: 0, max: 59 },
  { min: 0, max: 23 },
  { min: 1, max: 31 },
  { min: 1, max: 12, names: 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ') },
  { min: 0, max: 6, names: 'sun mon tue wed thu fri sat'.split(' ') },
];

function parseFieldValue(text: string, { min, names = [] }: CronField): number {
  const nameIndex = names.indexOf(text.toLowerCase());
  return nameIndex >= 0 ? min + nameIndex : /^\+?\d+$/.test(text) ? Number(text) : Number.NaN;
}

/** Validates a range such as `5`, `mon-fri` or `0-30/10`. Like robfig/cron, ignores the upper bound after `*-`. */
function isValidRange(text: string, field: CronField): boolean {
  const [span = '', step = '1', ...extraSteps] = text.split('/');
  const [from = '', to = from, ...extraBounds] = span.split('-');
  if (extraSteps.length > 0 || !/^\+?0*[1-9]\d*$/.test(step)) return false;
  if (from === '*' || from === '?') return true;
  const [first, last] = [parseFieldValue(from, field), parseFieldValue(to, field)];
  return extraBounds.length === 0 && field.min <= first && first <= last && last <= field.max;
}

export function isCron(schedule: string): boolean {
  const text = schedule.replace(/^(CRON_)?TZ=\S* +/, '');
  if (text.startsWith('@every ')) return getTrustedMatcher(GO_DURATION).test(text.slice('@every '.length));
  if (text.startsWith('@')) return /^@(yearly|annually|monthly|weekly|daily|midnight|hourly)$/.test(text);
  const fields = text.trim().split(/\s+/);
  const isValidField = (field: CronField, index: number): boolean =>
    (fields[index] ?? '').split(',').every((range) => range === '' || isValidRange(range, field));
  return fields.length === CRON_FIELDS.length && CRON_FIELDS.every(isValidField);
}
