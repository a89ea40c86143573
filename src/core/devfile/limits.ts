/** Keelson refuses input that exceeds these limits. docs/devfile.md lists them and must match. */
export const DEVFILE_LIMITS = {
  /** The size of a devfile, or of a manifest file that it refers to. */
  fileBytes: 8 * 1024 * 1024,
  /** The total size of the files that one devfile refers to. Text added by variables has the same limit. */
  totalBytes: 64 * 1024 * 1024,
  requestSeconds: 30,
  /** The number of parents and plugins, counted over all levels. */
  imports: 100,
  compositeNesting: 200,
  /** The number of commands that `preStart` runs, including repeats and composite commands. */
  preStartCommands: 1000,
} as const;
