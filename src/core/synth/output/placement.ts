import { dirname, join, relative } from 'node:path';
import { UserError } from '../../objects/errors.js';
import type { AppFile } from './file.js';
import { isInside } from './folder.js';

/** Contents, by path within their folder. */
export type Files = Map<string, string | Buffer>;
/** By absolute path. Each folder gets a record of its own. */
export type Folders = Map<string, Files>;

/** Moves the Apps' own folders under `main`, where they keep their places relative to one another. */
export function movedUnder(main: string, files: readonly AppFile[]): AppFile[] {
  const outdirs = [...new Set(files.flatMap(({ outdir }) => outdir ?? []))];
  const base = outdirs.every((outdir) => isInside(main, outdir)) ? main : commonFolder(outdirs);
  return files.map((file) =>
    file.outdir ? { ...file, outdir: join(main, relative(base, file.outdir)) } : file,
  );
}

/** A file goes where its App asked, and otherwise to `main`. */
export function placeFiles(files: readonly AppFile[], main: string): Folders {
  const folders: Folders = new Map(files.length === 0 ? [[main, new Map()]] : []);
  for (const { outdir = main, name, content } of files) {
    const folder = isInside(main, outdir) ? main : outdir;
    const placed: Files = folders.get(folder) ?? new Map();
    const path = relative(folder, join(outdir, name));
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
