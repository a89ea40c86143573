const QUANTITY = /^([+-]?)(\d+(?:\.\d*)?|\.\d+)(?:([KMGTPE])i|([numkMGTPE])|[eE]([+-]?\d{1,3}))?$/;
const BINARY_PREFIXES = 'KMGTPE';
const EXPONENTS: Readonly<Record<string, number>> = {
  n: -9,
  u: -6,
  m: -3,
  k: 3,
  M: 6,
  G: 9,
  T: 12,
  P: 15,
  E: 18,
};
const LONGEST = 64;

/** A Kubernetes quantity in billionths, its smallest unit, so that `0.3` and `300m` compare as equal. */
export function parseQuantity(text: string): bigint | undefined {
  const match = text.length <= LONGEST ? QUANTITY.exec(text) : null;
  if (!match) return undefined;
  const [, sign, number = '', binary, decimal = '', exponent = '0'] = match;
  const [whole = '', fraction = ''] = number.split('.');
  const binaryFactor = binary ? 1024n ** BigInt(BINARY_PREFIXES.indexOf(binary) + 1) : 1n;
  const digits = BigInt(whole + fraction) * binaryFactor;
  const power = 9 - fraction.length + (EXPONENTS[decimal] ?? Number(exponent));
  const scale = 10n ** BigInt(Math.abs(power));
  // Kubernetes rounds up what is finer than a billionth.
  const size = power >= 0 ? digits * scale : (digits + scale - 1n) / scale;
  return sign === '-' ? -size : size;
}
