export enum SizeRoundingBehavior {
  /** A fraction throws. */
  FAIL = 0,
  FLOOR = 1,
  NONE = 2,
}

export interface SizeConversionOptions {
  /** @default SizeRoundingBehavior.FAIL */
  readonly rounding?: SizeRoundingBehavior;
}

const UNITS = {
  kibibytes: { suffix: 'Ki', kibibytes: 1 },
  mebibytes: { suffix: 'Mi', kibibytes: 1024 },
  gibibytes: { suffix: 'Gi', kibibytes: 1024 ** 2 },
  tebibytes: { suffix: 'Ti', kibibytes: 1024 ** 3 },
  pebibytes: { suffix: 'Pi', kibibytes: 1024 ** 4 },
};

type Unit = keyof typeof UNITS;

/** An amount of memory or storage. */
export class Size {
  static kibibytes(amount: number): Size {
    return new Size(amount, 'kibibytes');
  }

  static mebibytes(amount: number): Size {
    return new Size(amount, 'mebibytes');
  }

  static gibibytes(amount: number): Size {
    return new Size(amount, 'gibibytes');
  }

  static tebibytes(amount: number): Size {
    return new Size(amount, 'tebibytes');
  }

  static pebibyte(amount: number): Size {
    return new Size(amount, 'pebibytes');
  }

  private constructor(
    private readonly amount: number,
    private readonly unit: Unit,
  ) {
    if (amount < 0) throw new Error(`Storage amounts cannot be negative. Received: ${amount}`);
  }

  /** As a Kubernetes quantity, such as `3Gi`. */
  asString(): string {
    return `${this.amount}${UNITS[this.unit].suffix}`;
  }

  toKibibytes(options: SizeConversionOptions = {}): number {
    return this.to('kibibytes', options);
  }

  toMebibytes(options: SizeConversionOptions = {}): number {
    return this.to('mebibytes', options);
  }

  toGibibytes(options: SizeConversionOptions = {}): number {
    return this.to('gibibytes', options);
  }

  toTebibytes(options: SizeConversionOptions = {}): number {
    return this.to('tebibytes', options);
  }

  toPebibytes(options: SizeConversionOptions = {}): number {
    return this.to('pebibytes', options);
  }

  private to(unit: Unit, { rounding }: SizeConversionOptions): number {
    const value = this.amount * (UNITS[this.unit].kibibytes / UNITS[unit].kibibytes);
    if (unit === this.unit || rounding === SizeRoundingBehavior.NONE || Number.isInteger(value)) return value;
    if (rounding === SizeRoundingBehavior.FLOOR) return Math.floor(value);
    throw new Error(`'${this.amount} ${this.unit}' cannot be converted into a whole number of ${unit}.`);
  }
}
