import type { Key } from '../../values/keys.js';
import type { Vertex } from '../vertex.js';

/** The fields of a vertex in the order of the text, with a nested outline in the place of each task. */
export type Outline = (Key | Outline)[];

/** Tasks run out of turn, but loops and `Marshal` must see fields in the order of their first declaration. */
export function sortFields({ struct }: Vertex, outline: Outline): void {
  if (!struct || struct.fields.size < 2) return;
  const sorted = new Map<Key, Vertex>();
  const pending: Outline = [outline];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    if (typeof next === 'string') {
      const field = struct.fields.get(next);
      if (field) sorted.set(next, field);
    } else {
      for (const entry of next.toReversed()) pending.push(entry);
    }
  }
  struct.fields = sorted;
}
