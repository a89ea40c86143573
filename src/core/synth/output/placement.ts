import { dirname, join, relative } from 'node:path';
import { UserError } from '../../objects/errors.js';
import type { AppFile } from '../run/collect.js';
import { isInside } from './folder.js';

/** Contents, by path within their folder. */
export type Files = Map<string, string | Buffer>;
/** By absolute path. Each folder gets a record of its own. */
export type Folders = Map<string, Files>;

/** A file goes where its App asked, unless `forced`: then the Apps' own folders are laid out under `main`. */
export function placeFiles(files: readonly AppFile[], main: string, forced: boolean): Folders {
  const outdirs = [...new Set(files.flatMap(({ outdir }) => outdir ?? []))];
  const base = outdirs.every((outdir) => isInside(main, outdir)) ? main : commonFolder(outdirs);
  const folders: Folders = new Map(files.length === 0 ? [[main, new Map()]] : []);
  for (const { outdir, name, content } of files) {
    const wanted = outdir && forced ? join(main, relative(base, outdir)) : (outdir ?? main);
    const folder = isInside(main, wanted) ? main : wanted;
    const placed: Files = folders.get(folder) ?? new Map();
    const path = relative(folder, join(wanted, name));
    if (placed.has(path)) {
      throw new UserError(`Two sources both give the file ${path}, so one would be lost.`, {
        code: 'synth/overwritten',
        next: 'Give their charts different ids, or synthesize each into a folder of its own with -f and -o.',
      });
    }
    folders.set(folder, placed.set(path, content));
  }
  return folders;
}

function commonFolder([first = '', ...others]: readonly string[]): string {
  let folder = first;
  while (!others.every((other) => isInside(folder, other)) && folder !== dirname(folder)) {
    folder = dirname(folder);
  }
  return folder;
}
