/**
 * An integer as Keelson's data holds it: a number where that is exact, and a bigint above 2^53.
 * Past 64 bits Kubernetes itself reads a float, so the result is a number again.
 */
export function exactInteger(value: bigint): number | bigint {
  const rounded = Number(value);
  return Number.isSafeInteger(rounded) || BigInt.asIntN(64, value) !== value ? rounded : value;
}
