import { z } from 'zod';
import { quoteWord } from '../shell.js';
import type { Entry } from './changes.js';

/**
 * A file beside the copied sources that lists them, one JSON line each. With it, a later run can delete
 * what has since left the sources, and leave alone what the commands have made.
 */
export const COPIED_LIST = '.keelson-copied';

const VERSION = 1;

const isInside = (path: string): boolean => path.split('/').every((name) => !['', '.', '..'].includes(name));
const line = z.tuple([
  z.literal(VERSION),
  z.enum(['file', 'link', 'folder', 'gone']),
  z.string().refine(isInside),
]);

/** A line of shell script that adds to the list. */
export function recordScript(kind: Entry['kind'] | 'gone', path: string): string {
  return `printf '%s\\n' ${quoteWord(JSON.stringify([VERSION, kind, path]))} >>${COPIED_LIST}`;
}

/** A line that was cut short, or that names a path outside the folder, is passed over. Its file then stays. */
export function parseCopiedList(text: string): Entry[] {
  const entries = new Map<string, Entry>();
  for (const json of text.split('\n')) {
    const parsed = line.safeParse(tryParse(json));
    if (!parsed.success) continue;
    const [, kind, path] = parsed.data;
    entries.delete(path);
    if (kind !== 'gone') entries.set(path, { path, kind });
  }
  return [...entries.values()];
}

function tryParse(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
