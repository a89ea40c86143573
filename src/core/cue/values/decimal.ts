import { CUE_LIMITS, limitError } from '../limits.js';

/** The significant digits that CUE keeps in the result of arithmetic on floats. */
const PRECISION = 34;

function digitCount(value: bigint): number {
  return (value < 0n ? -value : value).toString().length;
}

function tenTo(power: number): bigint {
  return 10n ** BigInt(power);
}

/** A CUE float. Unlike the usual decimal libraries it keeps its scale, since `"\(1.5 * 2)"` is `"3.0"`. */
export class Decimal {
  constructor(
    readonly coefficient: bigint,
    readonly exponent: number,
  ) {
    if (!(Math.abs(exponent) <= CUE_LIMITS.digits)) {
      throw limitError(`number has more than ${CUE_LIMITS.digits} digits`);
    }
  }

  static parse(text: string): Decimal {
    const [mantissa = '', exponent = '0'] = text.split(/e/i);
    const [whole = '', fraction = ''] = mantissa.split('.');
    return new Decimal(BigInt(whole + fraction), Number(exponent) - fraction.length);
  }

  static from(value: bigint | Decimal): Decimal {
    return typeof value === 'bigint' ? new Decimal(value, 0) : value;
  }

  negated(): Decimal {
    return new Decimal(-this.coefficient, this.exponent);
  }

  plus(other: Decimal): Decimal {
    const exponent = Math.min(this.exponent, other.exponent);
    return new Decimal(this.scaledTo(exponent) + other.scaledTo(exponent), exponent).rounded();
  }

  times(other: Decimal): Decimal {
    return new Decimal(this.coefficient * other.coefficient, this.exponent + other.exponent).rounded();
  }

  /** Drops the zeros that end the quotient, but for one after the point of a whole number. */
  dividedBy(divisor: Decimal): Decimal {
    if (this.coefficient === 0n) return new Decimal(0n, 0);
    const shift = PRECISION + 1 + digitCount(divisor.coefficient);
    const quotient = (this.coefficient * tenTo(shift)) / divisor.coefficient;
    let { coefficient, exponent } = new Decimal(quotient, this.exponent - divisor.exponent - shift).rounded();
    while (coefficient % 10n === 0n) {
      coefficient /= 10n;
      exponent++;
    }
    return exponent < 0 ? new Decimal(coefficient, exponent) : new Decimal(coefficient * 10n, exponent - 1);
  }

  compare(other: Decimal): number {
    const exponent = Math.min(this.exponent, other.exponent);
    return Math.sign(Number(this.scaledTo(exponent) - other.scaledTo(exponent)));
  }

  isInteger(): boolean {
    return this.exponent >= 0 || this.coefficient % tenTo(-this.exponent) === 0n;
  }

  truncate(): bigint {
    return this.exponent >= 0 ? this.scaledTo(0) : this.coefficient / tenTo(-this.exponent);
  }

  toString(): string {
    const sign = this.coefficient < 0n ? '-' : '';
    const digits = this.coefficient.toString().slice(sign.length);
    const magnitude = this.exponent + digits.length - 1;
    if (this.exponent > 0 || magnitude < -6) {
      const fraction = digits.length > 1 ? `.${digits.slice(1)}` : '';
      return `${sign}${digits[0]}${fraction}E${magnitude < 0 ? '' : '+'}${magnitude}`;
    }
    if (this.exponent === 0) return sign + digits;
    const padded = digits.padStart(1 - this.exponent, '0');
    return `${sign}${padded.slice(0, this.exponent)}.${padded.slice(this.exponent)}`;
  }

  private scaledTo(exponent: number): bigint {
    return this.coefficient * tenTo(this.exponent - exponent);
  }

  /** Halves round away from zero. */
  private rounded(): Decimal {
    const excess = digitCount(this.coefficient) - PRECISION;
    if (excess <= 0) return this;
    const half = (this.coefficient < 0n ? -5n : 5n) * tenTo(excess - 1);
    return new Decimal((this.coefficient + half) / tenTo(excess), this.exponent + excess).rounded();
  }
}
