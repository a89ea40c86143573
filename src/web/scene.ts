import type { PictureNode } from '../core/graph/formats/picture.js';
import { FAINT_EDGES, OBVIOUS_EDGES, type Role, roleOf, wordsFor } from '../core/graph/formats/roles.js';
import { withStacks } from '../core/graph/formats/stacks.js';
import { Multimap } from '../core/graph/multimap.js';
import type { PageObject } from '../core/inspect/page-data.js';
import { type Link, type Model, type Severity, stateOf } from './model.js';
import { dotted, nameForAll } from './words.js';

/** More would be too small to read, and slow to lay out. */
const MOST_BOXES = 300;
const MOST_ARROWS = 900;

export interface Box {
  id: string;
  title: string;
  caption: string;
  role: Role;
  severity?: Severity;
  isAbsent?: boolean;
  /** The objects that it stands for. */
  members: readonly PageObject[];
  /** Set on a box that stands for a namespace. */
  namespace?: string;
}

export interface Arrow {
  from: string;
  to: string;
  type?: string;
  label?: string;
}

/** What is drawn. */
export interface Scene {
  boxes: Box[];
  arrows: Arrow[];
  /** What there was no room to draw. */
  undrawn: Box[];
}

/** Boxes for some objects. Those that are alike share one, but for workloads and the root. */
export function sceneOf(
  model: Model,
  objects: ReadonlySet<PageObject>,
  links: readonly Link[],
  { root, namespace }: { root?: PageObject; namespace: string },
): Scene {
  const nodes = Array.from(objects, (object): PictureNode => {
    const standsAlone = object === root || (object.hasPods && !object.workload);
    const looks = standsAlone ? object.id : `${model.severityOf(object)} ${stateOf(object)}`;
    return { ...object, name: object.id, place: object.namespace, state: 'present', contents: looks };
  });
  const arrows = links
    .filter(({ from, to }) => from !== to && objects.has(from) && objects.has(to))
    .map(({ from, to, type }) => ({ from: from.id, to: to.id, type }));
  const stacked = withStacks({ nodes, edges: arrows });
  const boxes = stacked.nodes.flatMap(({ id, stack = [id] }) => {
    const members = stack.flatMap((member) => model.object(member) ?? []);
    return members[0] ? boxOf(model, members[0], members, namespace) : [];
  });
  return withinLimits(boxes, stacked.edges.map(labelled), root?.id);
}

function labelled({ from, to, type = '' }: Arrow): Arrow {
  const isPlain = OBVIOUS_EDGES.test(type) || FAINT_EDGES.test(type);
  return { from, to, type, label: isPlain ? undefined : wordsFor(type) };
}

function boxOf(model: Model, first: PageObject, members: PageObject[], namespace: string): Box {
  const isForeign = first.namespace !== namespace && first.namespace !== '';
  const isStack = members.length > 1;
  const kind = isStack ? `${first.kind} × ${members.length}` : first.kind;
  return {
    id: first.id,
    title: isStack ? nameForAll(members.map(({ name }) => name)) : first.name,
    caption: dotted(kind, isForeign && `in ${first.namespace}`, stateOf(first)),
    role: roleOf(first),
    severity: model.severityOf(first),
    isAbsent: first.absence !== undefined,
    members,
  };
}

/** Keeps the root, then what is faulty, then the rest, each together with what it leads to. */
export function withinLimits(boxes: Box[], arrows: Arrow[], root?: string): Scene {
  if (boxes.length <= MOST_BOXES && arrows.length <= MOST_ARROWS) return { boxes, arrows, undrawn: [] };
  const touching = new Multimap<Arrow>();
  for (const arrow of arrows) for (const end of [arrow.from, arrow.to]) touching.add(end, arrow);

  const kept = new Set<string>();
  const drawn: Arrow[] = [];
  const faulty = boxes.filter(({ severity }) => severity);
  const seeds = [...(root ? [root] : []), ...[...faulty, ...boxes].map(({ id }) => id)];
  for (const id of breadthFirst(seeds, touching)) {
    const added = [...touching.get(id)].filter(({ from, to }) => kept.has(from) || kept.has(to));
    if (kept.size === MOST_BOXES || drawn.length + added.length > MOST_ARROWS) break;
    kept.add(id);
    drawn.push(...added);
  }
  return {
    boxes: boxes.filter(({ id }) => kept.has(id)),
    arrows: drawn,
    undrawn: boxes.filter(({ id }) => !kept.has(id)),
  };
}

function* breadthFirst(seeds: readonly string[], touching: Multimap<Arrow>): Iterable<string> {
  const seen = new Set<string>();
  for (const seed of seeds) {
    const queue = [seed];
    for (const id of queue) {
      if (seen.has(id)) continue;
      seen.add(id);
      yield id;
      for (const { from, to } of touching.get(id)) queue.push(from === id ? to : from);
    }
  }
}
