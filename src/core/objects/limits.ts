/** Keelson refuses input that exceeds these limits. docs/yaml.md lists them and must match. */
export const LIMITS = {
  fileBytes: 256 * 1024 * 1024,
  documentBytes: 64 * 1024 * 1024,
  /** The tokens in a document that needs the general reader, whose tree is many times larger than the text. */
  tokens: 4_000_000,
  nesting: 200,
  /** The values that a file's aliases may add by being expanded. */
  aliasedValues: 1_000_000,
} as const;

export function describeBytes(bytes: number): string {
  return `${Math.ceil(bytes / 1024 / 1024)} MiB`;
}
