import { openSync } from 'node:fs';
import { createInterface } from 'node:readline/promises';
import { ReadStream } from 'node:tty';

const TERMINAL_DEVICE = process.platform === 'win32' ? 'CONIN$' : '/dev/tty';

/** Anything but a yes is a no, Ctrl-C and Ctrl-D included. */
export async function askYesOrNo(question: string, signal: AbortSignal): Promise<boolean> {
  // When the sources came through a pipe, the answer has to come from the terminal itself.
  const input = process.stdin.isTTY ? process.stdin : new ReadStream(openSync(TERMINAL_DEVICE, 'r+'));
  const terminal = createInterface({ input, output: process.stderr, signal });
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  const answer = await Promise.race([terminal.question(`${question} [y/N] `).catch(() => ''), closed]);
  terminal.close();
  if (input !== process.stdin) input.destroy();
  return /^y(es)?$/i.test(answer.trim());
}
