/** Input past these is refused. docs/yaml.md states them; keep the two in step. */
export const LIMITS = {
  fileBytes: 256 * 1024 * 1024,
  /** One document is held as parser events, which take many times its size. */
  documentBytes: 64 * 1024 * 1024,
  nesting: 200,
  /** The values that a file's aliases may add by being expanded. */
  aliasedValues: 1_000_000,
} as const;

export function describeBytes(bytes: number): string {
  return `${Math.ceil(bytes / 1024 / 1024)} MiB`;
}
