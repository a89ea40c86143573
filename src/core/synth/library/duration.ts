export interface TimeConversionOptions {
  /**
   * Whether a fraction throws.
   * @default true
   */
  readonly integral?: boolean;
}

const MILLIS_IN = { days: 86_400_000, hours: 3_600_000, minutes: 60_000, seconds: 1000, millis: 1 };

type Unit = keyof typeof MILLIS_IN;

const ISO_STEPS = [
  { unit: 'seconds', symbol: 'S', carriesAt: 60 },
  { unit: 'minutes', symbol: 'M', carriesAt: 60 },
  { unit: 'hours', symbol: 'H', carriesAt: 24 },
  { unit: 'days', symbol: 'D', carriesAt: Number.POSITIVE_INFINITY },
] as const;

/** Days come after the `T`, unlike in ISO 8601, because they do in cdk8s. */
const ISO_DURATION = /^PT(?=.)(?:(\d+)D)?(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?$/;

/** A length of time. */
export class Duration {
  static millis(amount: number): Duration {
    return new Duration(amount, 'millis');
  }

  static seconds(amount: number): Duration {
    return new Duration(amount, 'seconds');
  }

  static minutes(amount: number): Duration {
    return new Duration(amount, 'minutes');
  }

  static hours(amount: number): Duration {
    return new Duration(amount, 'hours');
  }

  static days(amount: number): Duration {
    return new Duration(amount, 'days');
  }

  /** Reads the form `PT1D2H3M4S`. */
  static parse(duration: string): Duration {
    const amounts = ISO_DURATION.exec(duration)?.slice(1);
    if (!amounts) throw new Error(`Not a valid ISO duration: ${duration}`);
    const parts = Object.values(MILLIS_IN).map((millis, index) => millis * Number(amounts[index] ?? 0));
    return Duration.millis(parts.reduce((sum, part) => sum + part));
  }

  private constructor(
    private readonly amount: number,
    private readonly unit: Unit,
  ) {
    if (amount < 0) throw new Error(`Duration amounts cannot be negative. Received: ${amount}`);
  }

  toMilliseconds(options: TimeConversionOptions = {}): number {
    return this.to('millis', options);
  }

  toSeconds(options: TimeConversionOptions = {}): number {
    return this.to('seconds', options);
  }

  toMinutes(options: TimeConversionOptions = {}): number {
    return this.to('minutes', options);
  }

  toHours(options: TimeConversionOptions = {}): number {
    return this.to('hours', options);
  }

  toDays(options: TimeConversionOptions = {}): number {
    return this.to('days', options);
  }

  /** Such as `PT1H30M`. */
  toIsoString(): string {
    if (this.amount === 0) return 'PT0S';
    const first = ISO_STEPS.findIndex(({ unit }) => unit === this.unit);
    if (first < 0) throw new Error('A duration in millis has no ISO form. Make it with Duration.seconds.');
    let text = '';
    let amount = this.amount;
    for (const { symbol, carriesAt } of ISO_STEPS.slice(first)) {
      const rest = amount % carriesAt;
      if (rest > 0) text = `${rest}${symbol}${text}`;
      amount = (amount - rest) / carriesAt;
    }
    return `PT${text}`;
  }

  /** The two largest units, such as `1 day 2 hours`. */
  toHumanString(): string {
    if (this.amount === 0) return `0 ${this.unit}`;
    const parts: string[] = [];
    let rest = this.to('millis', { integral: false });
    for (const [unit, millis] of Object.entries(MILLIS_IN)) {
      // Multiplied, not divided: rounding makes cdk8s call an hour `60 minutes`, and so must we.
      const amount = unit === 'millis' ? rest : Math.floor(rest * (1 / millis));
      if (amount > 0) parts.push(`${amount} ${amount === 1 ? unit.slice(0, -1) : unit}`);
      rest -= amount * millis;
    }
    return parts.slice(0, 2).join(' ');
  }

  /** The unit that it was made in, such as `seconds`. */
  unitLabel(): string {
    return this.unit;
  }

  private to(unit: Unit, { integral = true }: TimeConversionOptions): number {
    const value = this.amount * (MILLIS_IN[this.unit] / MILLIS_IN[unit]);
    if (!integral || Number.isInteger(value)) return value;
    throw new Error(`'${this.amount} ${this.unit}' cannot be converted into a whole number of ${unit}.`);
  }
}
