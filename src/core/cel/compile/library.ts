/** Compiles the parsing functions of k8s.io/apiserver/pkg/cel/library, where a pattern can determine the result. */

import { matchesPattern } from '../../condition/keywords.ts';
import { among, and, type Condition, not, or, UNKNOWN } from '../../condition/logic.ts';
import { getOwnProperty } from '../../json.ts';
import { GO_DURATION, IP_ADDRESS, QUANTITY } from '../../pattern/grammars.ts';
import { escapeText } from '../../pattern/rewrite.ts';
import { buildMinimumNumberPattern } from '../../pattern/segments.ts';
import { getFormatCondition } from '../../shape/formats.ts';
import { NAMED_FORMATS } from '../named-formats.ts';
import { asText } from './strings.ts';
import {
  ANY_VALUE,
  type Atom,
  createConstant,
  createCount,
  createTotalBoolean,
  createValue,
  mapCases,
  mergeCases,
  NONE,
  restrictValue,
  type Subject,
  type SymbolicValue,
} from './value.ts';

const { raw } = String;

/** `isIP` rejects IPv4-mapped addresses, which have too many forms for a pattern, so `ffff:` yields `UNKNOWN`. */
const excludeIpv4Mapped = (): Condition => or(not(matchesPattern('[fF]{4}:')), UNKNOWN);

const PARSER_CONDITIONS: Record<string, () => Condition> = {
  url: () => getFormatCondition('uri'),
  ip: () => and(matchesPattern(`^(${IP_ADDRESS[4]}|${IP_ADDRESS[6]})$`), excludeIpv4Mapped()),
  cidr: () =>
    and(
      matchesPattern(raw`^(${IP_ADDRESS[4]}/(3[0-2]|[12]?\d)|${IP_ADDRESS[6]}/(12[0-8]|1[01]\d|[1-9]?\d))$`),
      excludeIpv4Mapped(),
    ),
  quantity: () =>
    and(matchesPattern(`^${QUANTITY}$`), or(matchesPattern(raw`^\d+(\.\d+)?([KMGTPE]i|[mkMGTPE])?$`), UNKNOWN)),
  duration: () => matchesPattern(GO_DURATION),
};

const PARSERS_BY_PREDICATE: Record<string, string> = {
  isURL: 'url',
  isIP: 'ip',
  isCIDR: 'cidr',
  isQuantity: 'quantity',
};

function applyToWholeString(atom: Atom, apply: (subject: Subject) => SymbolicValue): SymbolicValue | undefined {
  const text = asText(atom);
  return text && !text.atom.segment && !text.atom.letterCase
    ? restrictValue(text.when, apply(text.atom.subject))
    : undefined;
}

/** Compiles a predicate such as `isIP(text)`, or a parser such as `ip(text)`, which is an error for invalid input. */
export function callParser(name: string, atom: Atom): SymbolicValue | undefined {
  const predicate = getOwnProperty(PARSERS_BY_PREDICATE, name);
  const syntax = getOwnProperty(PARSER_CONDITIONS, predicate ?? name);
  if (!syntax) return undefined;
  return applyToWholeString(atom, (subject) => {
    const isParsable = subject.test(syntax());
    if (predicate) return createTotalBoolean(isParsable);
    return restrictValue(
      isParsable,
      name === 'duration' ? ANY_VALUE : createValue({ kind: 'parsed', type: name, subject }),
    );
  });
}

/** Compiles `format.<name>().validate(text)`: `optional.none()` if `text` is valid, otherwise a list of errors. */
export function validateFormat(name: string, atom: Atom): SymbolicValue | undefined {
  const format = getOwnProperty(NAMED_FORMATS, name);
  if (!format) return undefined;
  return applyToWholeString(atom, (subject) => {
    const isValid = subject.test(format());
    return mergeCases([restrictValue(isValid, NONE), createValue({ kind: 'unknown', present: true }, not(isValid))]);
  });
}

/** Compiles `url(text).getScheme()`: the lowercased segment before the first colon, or '' for a path-only URL. */
function compileUrlScheme(subject: Subject): SymbolicValue {
  const isPath = subject.test(or(matchesPattern('^/'), among(['*'])));
  const scheme = createValue({
    kind: 'text',
    subject,
    segment: { separator: ':', index: 0, last: false },
    letterCase: 'lower',
  });
  return mergeCases([createValue({ kind: 'constant', value: '' }, isPath), restrictValue(not(isPath), scheme)]);
}

const SCHEME = '[A-Za-z][A-Za-z0-9+.-]*:';
/** Matches the scheme and user info that precede the host. */
const BEFORE_HOST = `^(${SCHEME})?//([^/?#]*@)?`;

/** Exact if the path follows an authority. Otherwise `UNKNOWN`, also for `///a`, which has no host. */
const matchesUrlPath = (path: string): Condition =>
  or(
    matchesPattern(`^(${SCHEME}//[^/?#]*|//[^/?#]+)${path}([?#]|$)`),
    and(not(matchesPattern(`^(${SCHEME})?//`)), UNKNOWN),
    and(matchesPattern('^//([/?#]|$)'), UNKNOWN),
  );

const createOpaqueValue = (subject: Subject, isEmpty: Condition, equals?: (text: string) => Condition): SymbolicValue =>
  createValue({
    kind: 'opaque',
    isEmpty: subject.test(isEmpty),
    equals: equals && ((text) => subject.test(equals(text))),
  });

function compileQuantitySign(subject: Subject): SymbolicValue {
  const [isPositive, isNegative] = [raw`^\+?[0.]*[1-9]`, '^-[0.]*[1-9]'].map((pattern) =>
    subject.test(matchesPattern(pattern)),
  ) as [Condition, Condition];
  return mergeCases([
    restrictValue(isPositive, createConstant(1)),
    restrictValue(isNegative, createConstant(-1)),
    restrictValue(and(not(isPositive), not(isNegative)), createConstant(0)),
  ]);
}

/** The methods whose result a pattern on the source string can determine, keyed by `type.method`. */
const PARSED_VALUE_METHODS: Record<string, (subject: Subject) => SymbolicValue> = {
  'url.getScheme': compileUrlScheme,
  'url.getHost': (subject) => createOpaqueValue(subject, not(matchesPattern(`${BEFORE_HOST}[^/?#@]+([/?#]|$)`))),
  'url.getHostname': (subject) =>
    createOpaqueValue(
      subject,
      or(
        not(matchesPattern(`${BEFORE_HOST}[^/?#@]+([/?#]|$)`)),
        matchesPattern(raw`${BEFORE_HOST}(\[\])?(:\d*)?([/?#]|$)`),
      ),
    ),
  'url.getEscapedPath': (subject) =>
    createOpaqueValue(subject, matchesUrlPath(''), (text) =>
      /^\/[\w./-]*$/.test(text) ? matchesUrlPath(escapeText(text)) : UNKNOWN,
    ),
  // Go drops a key-value pair that contains a semicolon or an invalid percent escape.
  'url.getQuery': (subject) =>
    createOpaqueValue(subject, or(not(matchesPattern(raw`^[^?#]*\?&*[^&#]`)), and(matchesPattern('[;%]'), UNKNOWN))),
  'ip.family': (subject) =>
    mergeCases([
      restrictValue(subject.test(matchesPattern(':')), createConstant(6)),
      restrictValue(not(subject.test(matchesPattern(':'))), createConstant(4)),
    ]),
  'cidr.ip': (subject) => createValue({ kind: 'parsed', type: 'ip', subject }),
  'cidr.prefixLength': (subject) =>
    createValue(
      createCount((min) => min <= 128 && subject.test(matchesPattern(`/${buildMinimumNumberPattern(min)}$`))),
    ),
  'quantity.sign': compileQuantitySign,
};

export function callParsedValueMethod(name: string, atom: Atom): SymbolicValue | undefined {
  return atom.kind === 'parsed'
    ? getOwnProperty(PARSED_VALUE_METHODS, `${atom.type}.${name}`)?.(atom.subject)
    : undefined;
}

/** Compiles comparisons such as `quantity(text).isGreaterThan(quantity('0'))`, which depend only on the sign. */
export function compareWithZero(name: string, atom: Atom): SymbolicValue | undefined {
  const sign = callParsedValueMethod('sign', atom);
  if (!sign || name === 'compareTo') return sign;
  const expectedSign = getOwnProperty({ isGreaterThan: 1, isLessThan: -1 }, name);
  return expectedSign === undefined
    ? undefined
    : mapCases(sign, (signAtom) => createConstant(signAtom.kind === 'constant' && signAtom.value === expectedSign));
}
