import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { describeOrigin, type Origin } from '../../core/objects/origin.js';
import type { Terminal } from './terminal.js';

const NOT_FOUND_STATUS = 127;

/** Most editors take `+LINE FILE`. These do not. */
const WANTS_GOTO = /(^|[/\s])(code|code-insiders|codium|cursor|windsurf)(["'\s]|$)/;
const WANTS_SUFFIX = /(^|[/\s])(subl|zed|hx|helix)(["'\s]|$)/;
const WANTS_LINE_FLAG = /(^|[/\s])(idea|goland|webstorm|pycharm|kate|mate)(["'\s]|$)/;

export function editorArguments(editor: string, file: string, line: number): string[] {
  if (WANTS_GOTO.test(editor)) return ['--goto', `${file}:${line}`];
  if (WANTS_SUFFIX.test(editor)) return [`${file}:${line}`];
  if (WANTS_LINE_FLAG.test(editor)) return ['--line', String(line), file];
  return [`+${line}`, file];
}

/** Opens the user's editor and waits for it. Returns what went wrong, if anything did. */
export function edit(origin: Origin | undefined, terminal: Terminal): string | undefined {
  if (!origin) return 'Nothing here has a source to edit.';
  if (origin.file === undefined || !existsSync(origin.file))
    return `There is no file to edit: this comes from ${describeOrigin(origin)}.`;
  const editor = process.env.EDITOR || process.env.VISUAL || 'vi';
  const args = editorArguments(editor, resolve(origin.file), origin.line ?? 1);
  // As for git, $EDITOR is a piece of shell. The path is not: it is passed as an argument.
  const { status, error } = terminal.lend(() =>
    spawnSync('sh', ['-c', `${editor} "$@"`, 'sh', ...args], {
      stdio: [terminal.keyboardFd, 'inherit', 'inherit'],
    }),
  );
  if (error || status === NOT_FOUND_STATUS) return `Could not start "${editor}". Set $EDITOR to your editor.`;
  return status === 0 ? undefined : `"${editor}" ended with an error.`;
}
