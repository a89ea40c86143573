import type { SourcedObject } from '../../objects/object.js';
import { OWNS } from '../owners.js';
import type { Graph } from '../store/graph.js';
import { layOver } from '../store/overlay.js';
import type { Address } from '../types.js';
import { checkGraph, type Finding } from './check.js';

export interface Change {
  apply: readonly SourcedObject[];
  remove?: readonly Address[];
  cluster?: string;
}

interface ChangeFindings {
  before: Finding[];
  after: Finding[];
  /** Those of `after` that the change brings, in its own objects or in others. */
  introduced: Finding[];
}

/** Lays a change over the graph, which keeps it, and says what that breaks. */
export function checkChange(graph: Graph, { apply, remove = [], cluster }: Change): ChangeFindings {
  const before = checkGraph(graph).findings;
  removeWithOwned(
    graph,
    remove.map((address) => ({ ...address, cluster })),
  );
  layOver(graph, apply, cluster);
  const after = checkGraph(graph).findings;
  return { before, after, introduced: newFindings(before, after) };
}

export function newFindings(before: readonly Finding[], after: readonly Finding[]): Finding[] {
  const known = new Set(before.map(faultKey));
  return after.filter((finding) => !known.has(faultKey(finding)));
}

/** Leaves out the field, since a fault that only moves within a list is not new. */
function faultKey({ code, holder, target, part }: Finding): string {
  return JSON.stringify([code, holder, target, part]);
}

/** Does what the garbage collector will: an object goes with its last owner. */
function removeWithOwned(graph: Graph, addresses: readonly Address[]): void {
  const queue = [...addresses];
  const gone = new Set<string>();
  for (const address of queue) {
    const id = graph.index.idOf(address);
    if (gone.has(id)) continue;
    gone.add(id);
    graph.delete(address);
    for (const { holder, rule } of graph.index.referencesTo(address)) {
      if (rule.type !== OWNS) continue;
      const owners = graph.outgoing(graph.index.idOf(holder)).filter(({ type }) => type === OWNS);
      if (owners.every(({ to }) => gone.has(to))) queue.push(holder);
    }
  }
}
