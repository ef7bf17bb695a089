import {
  ASCII_CLASSES,
  findCaseVariants,
  formatClass,
  formatRanges,
  getScriptRanges,
  invertRanges,
  PERL_CLASSES,
  parseRangePairs,
  type Range,
} from './classes.ts';

const CATEGORY = /^(?:C[cfos]?|L[lmotu]?|M[cen]?|N[dlo]?|P[cdefios]?|S[ckmo]?|Z[lps]?)$/;
const CONTROL_ESCAPES: Record<string, number> = { a: 7, t: 9, n: 10, v: 11, f: 12, r: 13 };

function formatNamedClass(ranges: Range[], negated: boolean, ignoreCase: boolean): string {
  if (!negated) return formatRanges(ranges);
  // Go folds a named class before it negates it.
  const folded = ignoreCase
    ? [...ranges, ...findCaseVariants(formatRanges(ranges))].sort((a, b) => a[0] - b[0])
    : ranges;
  return formatRanges(invertRanges(folded));
}

/** Reads the characters, escapes and classes of an RE2 pattern. Throws a SyntaxError where Go would reject it. */
export class Scanner {
  readonly source: string;
  offset = 0;

  constructor(source: string) {
    this.source = source;
  }

  get isAtEnd(): boolean {
    return this.offset >= this.source.length;
  }

  /** Consumes the match of the sticky `expression` at the current offset. */
  consume(expression: RegExp): RegExpExecArray | null {
    expression.lastIndex = this.offset;
    const match = expression.exec(this.source);
    if (match) this.offset = expression.lastIndex;
    return match;
  }

  /** Reads one literal character, escaped or not, and returns its code point. */
  readCharacter(): number {
    const plain = this.consume(/[^\\]|\\([^\dA-Za-z\x80-\u{10ffff}])/uy);
    if (plain) return (plain[1] ?? plain[0]).codePointAt(0) ?? 0;
    const [, control, octal, braced, hex] =
      this.consume(/\\(?:([afnrtv])|(0[0-7]{0,2}|[1-7][0-7]{1,2})|x\{([\dA-Fa-f]+)\}|x([\dA-Fa-f]{2}))/y) ?? [];
    const code = control ? CONTROL_ESCAPES[control] : Number(octal ? `0o${octal}` : `0x${braced ?? hex}`);
    if (code !== undefined && code <= 0x10ffff) return code;
    throw new SyntaxError(
      this.isAtEnd ? 'missing ]' : `invalid escape ${this.source.slice(this.offset, this.offset + 2)}`,
    );
  }

  /** Reads a class escape such as `\d` or `\pL`, if one is next, and returns its members. */
  readClassEscape(ignoreCase: boolean): string | undefined {
    const perl = this.consume(/\\([dsw])/iy)?.[1];
    if (perl) {
      if (/[dD]/.test(perl) || (/[wW]/.test(perl) && !ignoreCase)) return `\\${perl}`;
      const name = perl.toLowerCase();
      return formatNamedClass(parseRangePairs(PERL_CLASSES[name] ?? ''), name !== perl, ignoreCase);
    }
    const unicode = this.consume(/\\([pP])(?:\{(\^?)(\w+)\}|(\w))/y);
    if (!unicode) return undefined;
    const name = unicode[3] ?? unicode[4] ?? '';
    const negated = (unicode[1] === 'P') !== (unicode[2] === '^');
    if (!CATEGORY.test(name)) {
      return formatNamedClass(name === 'Any' ? [[0, 0x10ffff]] : getScriptRanges(name), negated, ignoreCase);
    }
    if (negated && ignoreCase && /^L./.test(name)) throw new SyntaxError(`(?i)\\P{${name}} has no portable form`);
    return `\\${negated ? 'P' : 'p'}{${name}}`;
  }

  /** Reads a bracketed class whose `[` has been consumed. */
  readBracketedClass(ignoreCase: boolean): string {
    const negated = this.consume(/\^/y) !== null;
    let members = '';
    // A leading `]` is a member.
    do {
      members += this.readPosixClass(ignoreCase) ?? this.readClassEscape(ignoreCase) ?? this.readRange();
    } while (!this.consume(/\]/y));
    return formatFoldedClass(members, negated, ignoreCase);
  }

  private readPosixClass(ignoreCase: boolean): string | undefined {
    const [text, negated, name = ''] = this.consume(/\[:(\^?)([a-z]*):\]/y) ?? [];
    if (!text) return undefined;
    if (!Object.hasOwn(ASCII_CLASSES, name)) throw new SyntaxError(`unknown class ${text}`);
    return formatNamedClass(parseRangePairs(ASCII_CLASSES[name] ?? ''), negated === '^', ignoreCase);
  }

  private readRange(): string {
    const first = this.readCharacter();
    const last = this.consume(/-(?!\])/y) ? this.readCharacter() : first;
    if (last < first) throw new SyntaxError('invalid character class range');
    return formatRanges([[first, last]]);
  }
}

export function formatFoldedClass(members: string, negated: boolean, ignoreCase: boolean): string {
  const foldedMembers = ignoreCase && members !== '' ? members + formatRanges(findCaseVariants(members)) : members;
  // A dash needs no escape at either end, so upstream's usual spelling is preserved.
  return formatClass(foldedMembers.replace(/^\\-(?!-)/, '-').replace(/(?<![\\-])\\-$/, '-'), negated);
}
