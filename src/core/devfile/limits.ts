/** Input past these is refused. docs/devfile.md states them; keep the two in step. */
export const DEVFILE_LIMITS = {
  /** A devfile, or a file of manifests that one names. */
  fileBytes: 8 * 1024 * 1024,
  /** All the files that one devfile draws in, and again all the text that its variables add. */
  totalBytes: 64 * 1024 * 1024,
  requestSeconds: 30,
  /** Parents and plugins, at all levels together. */
  imports: 100,
  compositeNesting: 200,
  /** Commands that `preStart` runs, counting repeats and the composites on the way. */
  preStartCommands: 1000,
} as const;
