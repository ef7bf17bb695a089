import { hasType } from '../condition/keywords.ts';
import { formatKeywordError } from '../error-messages.ts';
import type { FieldFinding } from '../finding.ts';
import type { Json } from '../json.ts';
import type { LinkedPath } from '../path.ts';
import { flattenLinkedPath } from '../path.ts';
import type { Shape } from '../shape/shape.ts';

export function matchesType({ types }: Shape, value: Json): boolean {
  if (!types) return true;
  for (const type of types) if (hasType(value, type)) return true;
  return false;
}

export function createTypeFinding({ types = [] }: Shape, value: Json, path: LinkedPath | undefined): FieldFinding {
  return {
    path: flattenLinkedPath(path),
    code: 'type',
    message: formatKeywordError('type', { type: [...types] }, value),
  };
}
