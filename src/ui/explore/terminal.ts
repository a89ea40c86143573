import { openSync } from 'node:fs';
import { constants } from 'node:os';
import { Writable } from 'node:stream';
import { ReadStream } from 'node:tty';
import type { Size } from './state/state.js';

const CSI = '\u001B[';
/** The alternate screen, with no cursor and no wrapping: a line that a font draws wider cannot scroll it. */
const ENTER = `${CSI}?1049h${CSI}?25l${CSI}?7l`;
const LEAVE = `${CSI}?7h${CSI}?25h${CSI}?1049l`;
const BEGIN_UPDATE = `${CSI}?2026h`;
const END_UPDATE = `${CSI}?2026l`;

const ENDING_SIGNALS = ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM'] as const;

/**
 * The whole terminal, as the stream that Ink writes its frames to. For a frame as tall as the window,
 * Ink would itself clear the screen and the scrollback each time; this rewrites only the rows that changed.
 */
export class Terminal extends Writable {
  /** Where keys come from, which is not standard input when the objects were piped in. */
  readonly keyboard: ReadStream;
  readonly keyboardFd: number;
  #frame: string[] = [];
  #shown: string[] = [];
  #isHeld = false;

  constructor() {
    super({ decodeStrings: false });
    this.keyboardFd = process.stdin.isTTY ? 0 : openSync('/dev/tty', 'r+');
    this.keyboard = process.stdin.isTTY ? process.stdin : new ReadStream(this.keyboardFd);
  }

  get columns(): number {
    return this.size.columns;
  }

  /** A serial line, or a container that has just started, reports no size. */
  get size(): Size {
    return { columns: process.stdout.columns || 80, rows: process.stdout.rows || 24 };
  }

  /** Takes the terminal for as long as `work` runs, and gives it back however the process ends. */
  async hold(work: () => Promise<unknown>): Promise<void> {
    const leave = (): void => this.#leave();
    const resize = (): void => {
      this.#shown = [];
      this.emit('size', this.size);
    };
    for (const signal of ENDING_SIGNALS) process.on(signal, exitBySignal);
    // The monitor runs before a crash is reported, which must not be on the alternate screen.
    process.on('exit', leave).on('uncaughtExceptionMonitor', leave);
    process.stdout.on('resize', resize);
    this.#enter();
    try {
      await work();
    } finally {
      leave();
      process.stdout.off('resize', resize);
      process.off('exit', leave).off('uncaughtExceptionMonitor', leave);
      for (const signal of ENDING_SIGNALS) process.off(signal, exitBySignal);
    }
  }

  /** Hands the terminal to an editor or the shell. `use` must block, or both would read the keys. */
  lend<T>(use: () => T): T {
    this.#leave();
    try {
      return use();
    } finally {
      this.#enter();
      // Node asks for the size only on this signal, which went to whoever had the terminal.
      process.emit('SIGWINCH', 'SIGWINCH');
    }
  }

  override _write(frame: string, _encoding: string, done: () => void): void {
    this.#frame = frame.split('\n');
    this.#draw();
    done();
  }

  #enter(): void {
    this.#isHeld = true;
    this.#shown = [];
    this.keyboard.setRawMode(true);
    process.stdout.write(ENTER);
    this.#draw();
  }

  #leave(): void {
    if (!this.#isHeld) return;
    this.#isHeld = false;
    process.stdout.write(LEAVE);
    this.keyboard.setRawMode(false);
  }

  #draw(): void {
    if (!this.#isHeld) return;
    const rows = Array.from({ length: this.size.rows }, (_, row) => this.#frame[row] ?? '');
    const changes = rows.map((text, row) =>
      text === this.#shown[row] ? '' : `${CSI}${row + 1}H${CSI}2K${text}`,
    );
    this.#shown = rows;
    if (changes.some(Boolean)) process.stdout.write(BEGIN_UPDATE + changes.join('') + END_UPDATE);
  }
}

function exitBySignal(signal: NodeJS.Signals): void {
  process.exit(128 + constants.signals[signal]);
}
