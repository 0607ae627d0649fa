import { spend } from '../budget.ts';

const NOTATION = /^([+-]?)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d{1,3}))?$/;
const LONGEST_NOTATION = 2000;
const DIVISION_PLACES = 12;

export const STORED_DIGITS = 18;

const POWERS = Array.from({ length: 40 }, (_, exponent) => 10n ** BigInt(exponent));
const [LOWEST_SHORT, HIGHEST_SHORT] = [-(10n ** 100n), 10n ** 100n];
/** With sign and point, a number within this many digits is never too long to be read back. */
const MOST_DIGITS = LONGEST_NOTATION - 10;
const TOO_MANY_UNITS = 10n ** BigInt(MOST_DIGITS);
/** Arithmetic on hundreds of digits is that much slower than on an ordinary number. */
const STEPS_PER_LONG_NUMBER = 100;

const tenTo = (exponent: number) => POWERS[exponent] ?? 10n ** BigInt(exponent);
const magnitude = (value: bigint) => (value < 0n ? -value : value);

/** Rounds half away from zero. */
function divideRounded(dividend: bigint, divisor: bigint): bigint {
  const quotient = (magnitude(dividend) * 2n + magnitude(divisor)) / (magnitude(divisor) * 2n);
  return dividend < 0n !== divisor < 0n ? -quotient : quotient;
}

/** The exact number `units / 10^scale`. */
export class Decimal {
  static readonly ZERO = new Decimal(0n, 0);

  constructor(
    readonly units: bigint,
    readonly scale: number,
  ) {
    if (scale > 100 || units > HIGHEST_SHORT || units < LOWEST_SHORT)
      spend(STEPS_PER_LONG_NUMBER + scale);
  }

  static parse(text: string): Decimal | undefined {
    const match = text.length <= LONGEST_NOTATION ? NOTATION.exec(text) : null;
    if (!match) return undefined;
    const [, sign, whole, fraction = '', exponent = '0'] = match;
    if (!whole && !fraction) return undefined;
    const units = BigInt(`${sign}${whole}${fraction}`);
    const scale = fraction.length - Number(exponent);
    return scale < 0 ? new Decimal(units * tenTo(-scale), 0) : new Decimal(units, scale);
  }

  /** For whole numbers, and for text that is known to be a number. */
  static from(value: string | number | bigint): Decimal {
    if (typeof value !== 'string') return new Decimal(BigInt(value), 0);
    const parsed = Decimal.parse(value);
    if (!parsed)
      throw new RangeError(`Not a number that can be computed with: ${value.slice(0, 40)}`);
    return parsed;
  }

  private aligned(other: Decimal): [bigint, bigint, number] {
    const scale = Math.max(this.scale, other.scale);
    return [this.round(scale).units, other.round(scale).units, scale];
  }

  plus(other: Decimal): Decimal {
    const [left, right, scale] = this.aligned(other);
    return new Decimal(left + right, scale);
  }

  minus(other: Decimal): Decimal {
    return this.plus(other.negated());
  }

  negated(): Decimal {
    return new Decimal(-this.units, this.scale);
  }

  times(other: Decimal): Decimal {
    return new Decimal(this.units * other.units, this.scale + other.scale);
  }

  dividedBy(other: Decimal, places = DIVISION_PLACES): Decimal | null {
    const [left, right] = this.aligned(other);
    return right === 0n ? null : new Decimal(divideRounded(left * tenTo(places), right), places);
  }

  remainder(other: Decimal): Decimal | null {
    const [left, right, scale] = this.aligned(other);
    return right === 0n ? null : new Decimal(left % right, scale);
  }

  /** The result has exactly this scale. */
  round(scale: number): Decimal {
    if (scale === this.scale) return this;
    if (scale > this.scale) return new Decimal(this.units * tenTo(scale - this.scale), scale);
    return new Decimal(divideRounded(this.units, tenTo(this.scale - scale)), scale);
  }

  floor(): Decimal {
    const nearest = this.round(0);
    return nearest.compare(this) > 0 ? new Decimal(nearest.units - 1n, 0) : nearest;
  }

  compare(other: Decimal): number {
    const [left, right] = this.aligned(other);
    return left < right ? -1 : left > right ? 1 : 0;
  }

  /** How many places are needed; trailing zeros do not count. */
  get places(): number {
    let places = this.scale;
    for (let units = this.units; places > 0 && units % 10n === 0n; units /= 10n) places--;
    return places;
  }

  /** Repeated multiplication doubles the digits each time, so arithmetic has to stop somewhere. */
  get isTooLong(): boolean {
    return this.scale > MOST_DIGITS || magnitude(this.units) >= TOO_MANY_UNITS;
  }

  /** Whether a column of this scale holds the number without loss. */
  fits(scale: number): boolean {
    return this.places <= scale && magnitude(this.round(scale).units) < tenTo(STORED_DIGITS);
  }

  /** The nearest whole number, for counts of days and the like. */
  toInteger(): number {
    return Number(this.round(0).units);
  }

  /** Every place that is needed, and at least `minimumPlaces`. */
  toString(minimumPlaces = 0): string {
    const { units, scale } = this.round(Math.max(this.places, minimumPlaces));
    const digits = String(magnitude(units)).padStart(scale + 1, '0');
    const text = scale === 0 ? digits : `${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
    return units < 0n ? `-${text}` : text;
  }

  toJSON(): string {
    return this.toString();
  }
}
