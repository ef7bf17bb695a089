/** The Kubernetes quantity library, modeled on `resource.Quantity`. */

import { memoizeByString } from '../../../memo.ts';
import { QUANTITY } from '../../../pattern/grammars.ts';
import type { Library } from './library.ts';
import { createComparisonMethods, LibraryValue, throwEvaluationError } from './library.ts';

const NANOS_PER_UNIT = 1_000_000_000n;
const QUANTITY_REGEXP = new RegExp(`^${QUANTITY}$`);
/** Bounds the size of the bigint: `1e999999999` is a valid quantity. */
const MAX_EXPONENT = 1000;

export class Quantity extends LibraryValue {
  /** The value in units of 10^-9. The API server rounds a finer value up. */
  readonly nanos: bigint;
  /** True if written with a fraction or a negative exponent, such as `1000m`. `isInteger()` is then false. */
  readonly hasScale: boolean;
  /** The text that it was parsed from, if any. */
  readonly text: string | undefined;

  constructor(nanos: bigint, hasScale: boolean, text?: string) {
    super();
    this.nanos = nanos;
    this.hasScale = hasScale;
    this.text = text;
  }

  getIdentity(): string {
    return String(this.nanos);
  }
}

export const parseQuantity = (text: string): Quantity | undefined =>
  text.length <= MAX_EXPONENT && QUANTITY_REGEXP.test(text) ? decodeQuantity(text) : undefined;

/** Memoized, because manifests repeat a few values such as `100m`. */
const decodeQuantity = memoizeByString((text) => {
  const [, sign, whole = '', fraction = '', suffix = ''] = /^([-+]?)(\d*)\.?(\d*)(.*)$/.exec(text) ?? [];
  const isBinary = suffix.endsWith('i');
  const suffixExponent = suffix.length === 1 ? 3 * ('num_kMGTPE'.indexOf(suffix) - 3) : Number(suffix.slice(1));
  const exponent = Math.max(
    Math.min((isBinary ? 0 : suffixExponent) - fraction.length, MAX_EXPONENT),
    -2 * MAX_EXPONENT,
  );
  const digits =
    BigInt(whole + fraction) * (isBinary ? 1024n ** BigInt('_KMGTPE'.indexOf(suffix.charAt(0))) : 1n) * NANOS_PER_UNIT;
  const scale = 10n ** BigInt(Math.abs(exponent));
  const nanos = exponent >= 0 ? digits * scale : (digits + scale - 1n) / scale;
  return new Quantity(sign === '-' ? -nanos : nanos, exponent < 0, text);
});

/** Returns the form in which the API server serializes `quantity`: `0.5` is `500m`, and `1024Mi` is `1Gi`. */
export function formatQuantity({ nanos, text = '' }: Quantity): string {
  if (nanos === 0n) return '0';
  const isBinary = text.endsWith('i') && nanos % (1024n * NANOS_PER_UNIT) === 0n;
  const [base, suffixes] = isBinary
    ? [1024n, ' Ki Mi Gi Ti Pi Ei'.split(' ')]
    : [1000n, 'n u m  k M G T P E'.split(' ')];
  let [mantissa, index] = [isBinary ? nanos / NANOS_PER_UNIT : nanos, 0];
  for (; mantissa % base === 0n && index < suffixes.length - 1; index++) mantissa /= base;
  return mantissa + (/e[-+]?\d/i.test(text) && index !== 3 ? `e${3 * index - 9}` : String(suffixes[index]));
}

const isInteger = ({ nanos, hasScale }: Quantity): boolean =>
  !hasScale && BigInt.asIntN(64, nanos / NANOS_PER_UNIT) === nanos / NANOS_PER_UNIT;

const createAdder =
  (sign: bigint) =>
  (a: Quantity, b: Quantity | bigint): Quantity =>
    typeof b === 'bigint'
      ? new Quantity(a.nanos + sign * b * NANOS_PER_UNIT, a.hasScale)
      : new Quantity(a.nanos + sign * b.nanos, a.hasScale || b.hasScale);

const getSign = ({ nanos }: Quantity): bigint => BigInt(Math.sign(Number(nanos)));

export const QUANTITIES: Library = {
  types: { Quantity },
  functions: {
    'isQuantity(string): bool': (text: string) => parseQuantity(text) !== undefined,
    'quantity(string): Quantity': (text: string) => parseQuantity(text) ?? throwEvaluationError('invalid quantity'),
    'sign(Quantity): int': getSign,
    'Quantity.sign(): int': getSign,
    'Quantity.isInteger(): bool': isInteger,
    'Quantity.asInteger(): int': (quantity: Quantity) =>
      isInteger(quantity)
        ? quantity.nanos / NANOS_PER_UNIT
        : throwEvaluationError('asInteger() requires a quantity that is a 64-bit integer'),
    'Quantity.asApproximateFloat(): double': ({ nanos }: Quantity) => Number(`${nanos}e-9`),
    'Quantity.add(Quantity): Quantity': createAdder(1n),
    'Quantity.add(int): Quantity': createAdder(1n),
    'Quantity.sub(Quantity): Quantity': createAdder(-1n),
    'Quantity.sub(int): Quantity': createAdder(-1n),
    ...createComparisonMethods('Quantity', (a: Quantity, b: Quantity) => Number(a.nanos - b.nanos)),
  },
};
