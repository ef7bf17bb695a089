import { LIMITS } from '../limits.ts';
import { SchemacatError } from '../problem.ts';
import type { Section } from './split.ts';

export const NESTING_LIMIT_MESSAGE: string = `nested deeper than the nesting limit of ${LIMITS.nesting} levels`;
export const ALIAS_LIMIT_MESSAGE: string = `aliases expand past the alias limit of ${LIMITS.aliasValues} values or ${LIMITS.aliasCharacters} characters`;

/** An error at `offset` in the text of one document. `toLocatedError` adds the file name and the line. */
export class YamlError extends Error {
  readonly offset: number;
  readonly code: 'syntax' | 'limit';

  constructor(message: string, offset: number, code: 'syntax' | 'limit' = 'syntax') {
    super(message);
    this.offset = offset;
    this.code = code;
  }
}

export const NO_BREAK_SPACE = /^[^#'"\n:]*:\u00a0|^ *\u00a0/m;

/** Likely causes of a syntax error that the parser's message does not name. The first match applies. */
const HINTS: [pattern: RegExp, hint: string][] = [
  [/^(?:[^\0]\0){2}|^(?:\0[^\0]){2}/, 'If this is UTF-16 with no byte order mark, save it as UTF-8'],
  [/\r---/, 'Its lines end in a carriage return alone, after which kubectl sees no `---`; save it with LF or CRLF'],
  [/^\s*<(?:!doctype|html)/i, 'This is an HTML page; use the URL of the raw file'],
  [/^%(?:YAML|TAG) /m, 'kubectl does not support directives such as %YAML; remove the line'],
  [/^```/m, 'This has a Markdown code fence (```); remove it'],
  [
    /(?:^|[:-] )[ \t]*\{\{.{0,500}\}\}|\{\{-\s/m,
    'This looks like a Helm template; render it with `helm template`, or list its chart as a source',
  ],
  [NO_BREAK_SPACE, 'This has a no-break space (U+00A0) where YAML requires U+0020'],
  [/^[ \t]*\/[/*]/m, 'Neither JSON nor YAML has // or /* comments; remove them'],
];

export function toLocatedError(error: YamlError, { text, line }: Section, fileName: string): SchemacatError {
  const lineOffset = text.slice(0, error.offset).match(/\r\n?|\n/g)?.length ?? 0;
  const hint = error.code === 'syntax' && HINTS.find(([pattern]) => pattern.test(text))?.[1];
  const message = `${error.message}${hint ? `. ${hint}` : ''}`;
  return new SchemacatError(error.code, message, {
    cause: error,
    location: { file: fileName, line: line + lineOffset },
  });
}
