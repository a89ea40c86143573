import { createReadStream, createWriteStream, lstatSync } from 'node:fs';
import { mkdtemp, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, posix } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { create as createTar } from 'tar';
import { messageOf, WorkError } from '../../objects/errors.js';
import type { Container } from '../pod/container.js';
import { quoteWord } from '../shell.js';
import { type Changes, type Entry, ROOT } from './changes.js';
import { COPIED_LIST, parseCopiedList, recordScript } from './copied-list.js';

export const COPY_NEEDS = {
  programs: ['tar', 'head', 'cat', 'mkdir', 'rm', 'rmdir'],
  purpose: 'copy the sources',
};

const ENTER_SOURCES = 'cd "$PROJECT_SOURCE"';
const PACK_ATTEMPTS = 3;
const FOLDER_IN_THE_WAY =
  'A file of yours has the name of that folder. Rename the file, or list it in .gitignore.';

/** Copies every entry into `$PROJECT_SOURCE`, and deletes what an earlier run copied that is not among them. */
export async function copyAll(
  root: string,
  entries: Entry[],
  container: Container,
  signal: AbortSignal,
): Promise<void> {
  const read = `mkdir -p "$PROJECT_SOURCE" && ${ENTER_SOURCES} && : >>${COPIED_LIST} && cat ${COPIED_LIST}`;
  const earlier = parseCopiedList(await container.shell('write to the source folder', read, signal));
  const kinds = new Map(entries.map(({ path, kind }) => [path, kind]));
  const removed = earlier.filter(({ path, kind }) => kinds.get(path) !== kind);
  const script = [...removalScript(removed), `: >${COPIED_LIST}`, ...additionScript(entries)];
  await arrange(script, container, signal);
  await sendFiles(root, entries, container, signal);
}

/** A save that only changes files takes one request. */
export async function copyChanges(
  root: string,
  { added, modified, removed }: Changes,
  container: Container,
  signal: AbortSignal,
): Promise<void> {
  const script = [...removalScript(removed), ...additionScript(added)];
  if (script.length > 0) await arrange(script, container, signal);
  await sendFiles(root, [...added, ...modified], container, signal);
}

async function arrange(lines: readonly string[], container: Container, signal: AbortSignal): Promise<void> {
  await container.longShell(
    'arrange the sources',
    ['set -e', ENTER_SOURCES, ...lines, ''].join('\n'),
    signal,
  );
}

/** A folder stays for as long as it holds anything that was not copied, such as build output or a volume. */
function removalScript(entries: readonly Entry[]): string[] {
  const removals = entries.toReversed().flatMap(({ path, kind }) => {
    const word = wordFor(path);
    const removal =
      kind === 'folder'
        ? `rmdir ${word} 2>/dev/null || :`
        : `[ -d ${word} ] && [ ! -L ${word} ] || rm -f ${word}`;
    return [removal, recordScript('gone', path)];
  });
  return [...unlinkParents(entries), ...removals];
}

/** Makes the folders, and clears the way for the files. A folder that is not empty may be a volume, so it stays. */
function additionScript(entries: readonly Entry[]): string[] {
  const additions = entries.flatMap(({ path, kind }) => {
    const word = wordFor(path);
    const preparation =
      kind === 'folder'
        ? `[ -d ${word} ] && [ ! -L ${word} ] || { rm -f ${word}; mkdir -p ${word}; }`
        : `[ ! -d ${word} ] || [ -L ${word} ] || rmdir ${word} || { echo ${quoteWord(FOLDER_IN_THE_WAY)} >&2; exit 1; }`;
    return [recordScript(kind, path), preparation];
  });
  return [...unlinkParents(entries), ...additions];
}

/** A command may have put a link in place of a folder, and a path through it would lead out of the sources. */
function unlinkParents(entries: readonly Entry[]): string[] {
  const parents = new Set<string>();
  for (const { path } of entries) {
    for (let parent = posix.dirname(path); parent !== ROOT; parent = posix.dirname(parent))
      parents.add(parent);
  }
  return [...parents].sort().map((parent) => `[ ! -L ${wordFor(parent)} ] || rm -f ${wordFor(parent)}`);
}

/** With `./` in front, no name looks like an option. */
function wordFor(path: string): string {
  return quoteWord(`./${path}`);
}

async function sendFiles(
  root: string,
  entries: readonly Entry[],
  container: Container,
  signal: AbortSignal,
): Promise<void> {
  const paths = entries.filter(({ kind }) => kind !== 'folder').map(({ path }) => `./${path}`);
  // The archive goes through a file, because its length has to be known before it is sent.
  const folder = await mkdtemp(join(tmpdir(), 'keelson-dev-'));
  const archive = join(folder, 'sources.tar');
  try {
    if (!(await pack(root, paths, archive))) return;
    const payload = { bytes: (await stat(archive)).size, stream: createReadStream(archive) };
    // The files get the container's time and user, so that a build sees them as new and may replace them.
    await container.shell(
      'unpack the sources',
      `${ENTER_SOURCES} && tar -xmof - && cat >/dev/null`,
      signal,
      payload,
    );
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** False if none of the files is left. One that is deleted or cut short while it is read fails an attempt. */
async function pack(root: string, paths: readonly string[], archive: string): Promise<boolean> {
  for (let attempt = 1; ; attempt++) {
    const present = paths.filter((path) => isPresent(join(root, path)));
    if (present.length === 0) return false;
    try {
      const files = createTar({ cwd: root, portable: true, noDirRecurse: true }, present);
      await pipeline(files, createWriteStream(archive));
      return true;
    } catch (cause) {
      if (attempt < PACK_ATTEMPTS) continue;
      throw new WorkError(`Cannot read the sources: ${messageOf(cause)}.`, { code: 'dev/unreadable', cause });
    }
  }
}

/** A link counts even if it leads nowhere. */
function isPresent(path: string): boolean {
  try {
    return !lstatSync(path).isDirectory();
  } catch {
    return false;
  }
}
