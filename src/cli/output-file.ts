import { statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { messageOf, WorkError } from '../core/objects/errors.js';
import { makeFolder } from '../core/objects/folders.js';
import { printNote } from '../ui/output.js';
import { printable } from '../ui/text.js';

/** Saves a result where `--output` says. A failed write leaves the earlier file whole. */
export async function writeOutput(path: string, text: string): Promise<void> {
  try {
    makeFolder(dirname(path));
    // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
    const isStream = statSync(path, { throwIfNoEntry: false })?.isFile() === false;
    const write = isStream ? writeFile : (await import('write-file-atomic')).default;
    await write(path, text.endsWith('\n') ? text : `${text}\n`);
  } catch (cause) {
    throw new WorkError(`Cannot write ${path}: ${messageOf(cause)}`, {
      code: 'file/unwritable',
      next: 'Give --output the path of a file that you may write.',
      cause,
    });
  }
  printNote(`Wrote ${printable(path)}.`);
}
