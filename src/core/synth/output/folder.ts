import {
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { messageOf, systemCodeOf, UserError } from '../../objects/errors.js';
import { makeFolder } from '../../objects/folders.js';
import { RECORD_FILE, readRecord, writeRecord } from './record.js';

type Files = ReadonlyMap<string, string | Buffer>;

interface Published {
  /** Absolute paths. */
  written: string[];
  removed: string[];
  /** Manifests in the folder that synthesis did not write, and so left alone. */
  foreign: string[];
}

export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== '..' && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** Replaces what the last synthesis wrote in a folder, and nothing else. */
export function publish(folder: string, files: Files): Published {
  const names = [...files.keys()];
  const stale = readRecord(folder).filter((name) => !files.has(name));
  // Recorded before they exist, so that a run which dies halfway leaves nothing unaccounted for.
  writeTogether(folder, new Map([[RECORD_FILE, writeRecord([...names, ...stale])], ...files]));
  const removed = stale.map((name) => resolve(folder, name)).filter((path) => removeWithin(folder, path));
  writeTogether(folder, new Map([[RECORD_FILE, writeRecord(names)]]));
  const foreign = readdirSync(folder).filter((name) => name.endsWith('.k8s.yaml') && !files.has(name));
  const absolute = (name: string): string => join(folder, name);
  return { written: names.map(absolute), removed, foreign: foreign.map(absolute) };
}

/** Writes each file beside its place, and moves them in only once all are written. */
export function writeTogether(folder: string, files: Files): void {
  const staged = new Map<string, string>();
  try {
    for (const [name, content] of files) {
      const path = join(folder, name);
      prepare(path);
      if (existsSync(path) && readFileSync(path).equals(Buffer.from(content))) continue;
      const temporary = join(dirname(path), `.keelson-${process.pid}-${staged.size}.tmp`);
      staged.set(temporary, path);
      writeFileSync(temporary, content, { mode: lstatSync(path, { throwIfNoEntry: false })?.mode });
    }
    for (const [temporary, path] of staged) renameSync(temporary, path);
  } finally {
    for (const temporary of staged.keys()) rmSync(temporary, { force: true });
  }
}

function prepare(path: string): void {
  makeOutputFolder(dirname(path));
  if (!lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) return;
  throw new UserError(`Cannot write ${basename(path)}: ${path} is a folder.`, {
    code: 'synth/output-blocked',
    next: 'Move it away, or choose another folder with -o.',
  });
}

export function makeOutputFolder(folder: string): void {
  try {
    makeFolder(folder);
  } catch (cause) {
    const isFileInTheWay = ['EEXIST', 'ENOTDIR'].includes(systemCodeOf(cause) ?? '');
    const reason = isFileInTheWay ? 'a file is in the way' : messageOf(cause);
    throw new UserError(`Cannot make the folder ${folder}: ${reason}.`, {
      code: 'synth/output-blocked',
      next: isFileInTheWay
        ? 'Move the file away, or choose another folder.'
        : 'Choose a folder that you may write to.',
      cause,
    });
  }
}

/** The record is a file that anyone can edit, so no name or link in it may lead out of the folder. */
function removeWithin(folder: string, path: string): boolean {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  const root = realpathSync(folder);
  let parent = realpathSync(dirname(path));
  if (!isInside(root, parent)) return false;
  rmSync(path);
  for (; parent !== root && readdirSync(parent).length === 0; parent = dirname(parent)) rmdirSync(parent);
  return true;
}
