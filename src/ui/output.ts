import { writeJson } from '../core/objects/json.js';

/** Results go to stdout and all else to stderr, so that a pipe receives only the result. */
export function printResult(text: string): void {
  if (text !== '') process.stdout.write(asLines(text));
}

export function printJson(result: unknown): void {
  printResult(writeJson(result, 2));
}

export function printNote(text: string): void {
  process.stderr.write(asLines(text));
}

/** Whether a person is there to answer a prompt and watch progress. Piped sources do not mean that nobody is. */
export function isInteractive({ readsStdin = false } = {}): boolean {
  return Boolean((process.stdin.isTTY || readsStdin) && process.stderr.isTTY) && process.env.TERM !== 'dumb';
}

function asLines(text: string): string {
  return text.endsWith('\n') ? text : `${text}\n`;
}
