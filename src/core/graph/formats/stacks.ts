import { groupBy } from '../../objects/collections.js';
import { Multimap } from '../multimap.js';
import type { Picture, PictureNode } from './picture.js';

const SMALLEST_STACK = 5;

/**
 * Puts objects that are alike and have the same edges, such as a workload's thirty dashboards, into one
 * node that lists their names.
 */
export function withStacks({ nodes, edges }: Picture): Picture {
  const ends = new Multimap<string>();
  for (const { from, to, type } of edges) {
    ends.add(from, `to ${to} ${type}`);
    ends.add(to, `from ${from} ${type}`);
  }
  const alike = groupBy(nodes, ({ id, place, kind, state, contents }) => {
    return JSON.stringify([place, kind, state, contents, [...ends.get(id)].sort()]);
  });
  const stacked = [...alike.values()].flatMap((members): PictureNode[] => {
    const [first] = members;
    if (!first || members.length < SMALLEST_STACK || first.kind === 'Namespace') return members;
    return [{ ...first, stack: members.map(({ name }) => name) }];
  });
  const ids = new Set(stacked.map(({ id }) => id));
  return { nodes: stacked, edges: edges.filter(({ from, to }) => ids.has(from) && ids.has(to)) };
}
