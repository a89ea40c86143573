import type { PictureNode } from '../../core/graph/formats/picture.js';
import { type Role, roleOf } from '../../core/graph/formats/roles.js';
import { withStacks } from '../../core/graph/formats/stacks.js';
import type { PageChange, PageObject } from '../../core/inspect/page-data.js';
import { uniqueBy } from '../../core/objects/collections.js';
import { type Link, type Model, type Severity, stateOf } from '../state/model.js';
import { commonName, joinNotes } from '../words.js';
import { arrowOf } from './arrows.js';

/** Around a root with more neighbours, such as a Secret that all use, workloads may share a box too. */
const MOST_WITH_WORKLOADS_APART = 40;

export interface Box {
  id: string;
  title: string;
  caption: string;
  role: Role;
  severity?: Severity;
  isAbsent?: boolean;
  change?: PageChange['action'];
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
  /** The traffic that it stands for does not arrive. */
  isBlocked?: boolean;
}

/** What is drawn. */
export interface Scene {
  boxes: Box[];
  arrows: Arrow[];
  /** What there was no room to draw. */
  undrawn: Box[];
  hiddenArrows: Arrow[];
}

export const EMPTY_SCENE: Scene = { boxes: [], arrows: [], undrawn: [], hiddenArrows: [] };

/** Boxes for some objects. Those that are alike share one, except workloads and the root. */
export function sceneOf(
  model: Model,
  objects: ReadonlySet<PageObject>,
  links: readonly Link[],
  { root, namespace }: { root?: PageObject; namespace: string },
): Scene {
  const keepsWorkloadsApart = !root || objects.size <= MOST_WITH_WORKLOADS_APART;
  const nodes = Array.from(objects, (object): PictureNode => {
    const standsAlone = object === root || (keepsWorkloadsApart && object.hasPods && !object.workload);
    // Only nodes with equal `contents` are stacked, and a stack lists their `name`s.
    const looks = standsAlone ? object.id : `${model.severityOf(object)} ${stateOf(object)}`;
    return { ...object, name: object.id, place: object.namespace, state: 'present', contents: looks };
  });
  const arrows = links
    .filter(({ from, to }) => from !== to && objects.has(from) && objects.has(to))
    .map((link) => arrowOf(model, link));
  // Objects share a box only if their arrows say the same too.
  const edges = arrows.map(({ from, to, ...looks }) => ({ from, to, type: JSON.stringify(looks) }));
  const stacked = withStacks({ nodes, edges });
  const boxes = stacked.nodes.flatMap(({ id, stack = [id] }) => {
    const members = stack.flatMap((member) => model.object(member) ?? []);
    return members[0] ? boxOf(model, members[0], members, namespace) : [];
  });
  const ids = new Set(boxes.map(({ id }) => id));
  const drawn = arrows.filter(({ from, to }) => ids.has(from) && ids.has(to));
  return { ...EMPTY_SCENE, boxes, arrows: uniqueBy(drawn, (arrow) => JSON.stringify(arrow)) };
}

function boxOf(model: Model, first: PageObject, members: PageObject[], namespace: string): Box {
  const isForeign = first.namespace !== namespace && first.namespace !== '';
  const isStack = members.length > 1;
  const kind = isStack ? `${first.kind} × ${members.length.toLocaleString('en')}` : first.kind;
  return {
    id: first.id,
    title: isStack ? commonName(members.map(({ name }) => name)) : first.name,
    caption: joinNotes(kind, isForeign && `in ${first.namespace}`, stateOf(first)),
    role: roleOf(first),
    severity: model.severityOf(first),
    isAbsent: first.absence !== undefined,
    change: first.change?.action,
    members,
  };
}
