export const EXIT = {
  done: 0,
  /** The work ran, and found problems or failed. */
  failed: 1,
  /** Wrong usage or unusable input. */
  usage: 2,
  /** Only when `diff --exit-code` asks for it. */
  changesPending: 3,
  /** The only case with a stack trace. */
  bug: 70,
} as const;
