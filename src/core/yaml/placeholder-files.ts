/** Placeholders that git writes instead of a file's content. They parse as a YAML string, and must not be skipped. */

import { SchemacatError } from '../problem.ts';
import type { Document } from './documents.ts';

const PLACEHOLDER_FILES: [RegExp, string][] = [
  [/^version https:\/\/git-lfs\./, 'this is a Git LFS pointer, and not the file itself'],
  [
    /^[\w./ -]*(?:\/[\w.-]+|\.ya?ml|\.json)$/i,
    'this looks like a symbolic link that git checked out as text; set core.symlinks and check it out again',
  ],
];

export const isPlaceholderFile = (text: string): boolean =>
  text.length < 1024 && PLACEHOLDER_FILES.some(([pattern]) => pattern.test(text.trim()));

/** Throws if the value of the document is a string. */
export function rejectStringDocument({ value, line }: Document, fileName: string): void {
  if (typeof value !== 'string') return;
  const reason =
    PLACEHOLDER_FILES.find(([pattern]) => pattern.test(value))?.[1] ?? 'this is plain text, and not a YAML mapping';
  throw new SchemacatError('syntax', reason, { location: { file: fileName, line: Math.max(line, 1) } });
}
