import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { CLI } from './cli.js';
import { tempFolder } from './files.js';
import { program } from './programs.js';

/** How to call the built CLI in the shell of a `Tmux`. */
export const KEELSON = '"$NODE" "$CLI"';

interface TmuxOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
}

/** A shell in a real terminal of 80×24, on a tmux server that ends with the calling test. */
export class Tmux {
  readonly #socket = join(tempFolder(), 'tmux');
  readonly #env: NodeJS.ProcessEnv;

  constructor({ cwd = tempFolder(), env }: TmuxOptions = {}) {
    const { PATH } = process.env;
    this.#env = { PATH, HOME: cwd, HISTFILE: '', LANG: 'C.UTF-8', NODE: process.execPath, CLI, ...env };
    this.command('new-session', '-d', '-x', '80', '-y', '24', '-c', cwd, 'bash --norc --noprofile');
    onTestFinished(() => void this.command('kill-server'));
  }

  command(...args: string[]) {
    const options = ['-u', '-f', '/dev/null', '-S', this.#socket];
    return execFileSync(program('tmux'), [...options, ...args], { env: this.#env, encoding: 'utf8' });
  }

  run(commandLine: string) {
    this.command('send-keys', '-l', commandLine);
    this.press('Enter');
  }

  /** Keys by tmux's names. Any other word is typed. */
  press(...keys: string[]) {
    for (const key of keys) this.command('send-keys', '--', key);
  }

  get screen() {
    return this.command('capture-pane', '-p');
  }

  /** Waits for the text to appear. */
  sees(text: string | RegExp) {
    return vi.waitFor(() => expect(this.screen).toMatch(text), { timeout: 60_000, interval: 50 });
  }

  /** Waits for the text to go. */
  stopsSeeing(text: string | RegExp) {
    return vi.waitFor(() => expect(this.screen).not.toMatch(text), { timeout: 60_000, interval: 50 });
  }

  get modes() {
    return this.command(
      'display',
      '-p',
      'alternate=#{alternate_on} cursor=#{cursor_flag} wrap=#{wrap_flag}',
    ).trim();
  }
}
