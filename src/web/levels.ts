import { FAINT_EDGES, type Role, roleOf } from '../core/graph/formats/roles.js';
import { Multimap } from '../core/graph/multimap.js';
import type { PageObject } from '../core/inspect/page-data.js';
import type { Blast } from './blast.js';
import type { Link, Model } from './model.js';
import { type Arrow, type Box, type Scene, sceneOf, withinLimits } from './scene.js';
import { counted, dotted, namespaceLabel } from './words.js';

/** Nearly every namespace uses something cluster-scoped, and past this many the arrows say nothing. */
const MOST_FANNED_NAMESPACES = 20;

/** One box per namespace, and the number of references from each to each other. */
export function clusterScene(model: Model): Scene {
  const contents = new Multimap<PageObject>();
  for (const object of model.objects) if (!object.absence) contents.add(object.namespace, object);
  const boxes = model
    .namespaces()
    .map((namespace) => namespaceBox(model, namespace, [...contents.get(namespace)]));

  const arrows = new Map<string, Arrow & { count: number }>();
  for (const link of model.links) {
    const ends = [link.from.namespace, link.to.namespace];
    if (link.from.absence || link.to.absence || ends[0] === ends[1]) continue;
    if (boxes.length > MOST_FANNED_NAMESPACES && ends.includes('')) continue;
    const [from = '', to = ''] = ends.map(namespaceBoxId);
    const key = `${from}\n${to}`;
    arrows.set(key, { from, to, count: (arrows.get(key)?.count ?? 0) + 1 });
  }
  const labelled = Array.from(arrows.values(), (arrow) => ({ ...arrow, label: String(arrow.count) }));
  return withinLimits(boxes, labelled);
}

function namespaceBoxId(namespace: string): string {
  return `namespace ${namespace}`;
}

function namespaceBox(model: Model, namespace: string, members: PageObject[]): Box {
  const findings = members.flatMap((member) => model.findingsOf(member));
  const failed = members.filter(({ health }) => health?.state === 'failed');
  const severities = members.map((member) => model.severityOf(member));
  return {
    id: namespaceBoxId(namespace),
    title: namespaceLabel(namespace),
    caption: dotted(
      counted(members.length, 'object'),
      findings.length > 0 && counted(findings.length, 'finding'),
      failed.length > 0 && `${failed.length} failed`,
    ),
    role: namespace === '' ? 'other' : 'workload',
    severity: severities.includes('error') ? 'error' : severities.find(Boolean),
    members,
    namespace,
  };
}

/** A namespace's objects, without those that its workloads stamped out. */
export function objectsIn(model: Model, namespace: string): PageObject[] {
  return model.objects.filter(
    (object) => object.namespace === namespace && !object.absence && !object.workload,
  );
}

/** A namespace's objects and their neighbours. What is faulty is never hidden. */
export function namespaceScene(model: Model, namespace: string, hidden: ReadonlySet<Role>): Scene {
  const isShown = (object: PageObject): boolean => !hidden.has(roleOf(object)) || !!model.severityOf(object);
  // Those who use what is cluster-scoped are everywhere, and so are policies.
  const isVisitor = ({ from, type }: Link): boolean =>
    namespace !== '' && from.namespace !== namespace && !FAINT_EDGES.test(type);
  const own = objectsIn(model, namespace).filter(isShown);
  const links = own
    .flatMap((object) => [...model.outgoing(object), ...model.incoming(object).filter(isVisitor)])
    .filter(isWorthDrawing);
  const neighbours = links.flatMap(({ from, to }) => [from, to]).filter(isShown);
  return sceneOf(model, new Set([...own, ...neighbours]), links, { namespace });
}

/** A Pod's edges repeat those of its workload, and every namespace has the default account. */
function isWorthDrawing({ from, to, type }: Link): boolean {
  if (type === 'USES_SERVICEACCOUNT' && to.name === 'default' && to.absence) return false;
  return type === 'OWNS' || !(from.workload || to.workload);
}

/** Any object, with what it owns, its neighbours, the way that traffic comes in and the roles it holds. */
export function workloadScene(model: Model, root: PageObject, blast?: Blast): Scene {
  const owned = new Set([root]);
  for (const owner of owned) {
    for (const { from, type } of model.incoming(owner)) if (type === 'OWNS') owned.add(from);
  }
  const isDrawn = (link: Link): boolean => isWorthDrawing(link) || (link.from === root && !link.to.absence);
  const links = new Set([...owned].flatMap((object) => model.outgoing(object)).filter(isDrawn));
  for (const link of usersOf(model, root)) links.add(link);
  for (const link of links) for (const next of onwardFrom(model, link, root)) links.add(next);
  for (const { via } of blast?.values() ?? []) if (via) links.add(via);

  const ends = [...links].flatMap(({ from, to }) => [from, to]);
  const objects = new Set([root, ...ends, ...(blast?.keys() ?? [])]);
  return sceneOf(model, objects, [...links], { root, namespace: root.namespace });
}

/** Without a Pod or ReplicaSet whose workload is a user too. */
function usersOf(model: Model, object: PageObject): Link[] {
  const links = model.incoming(object);
  const users = new Set(links.map(({ from }) => from.id));
  return links.filter(({ from }) => !from.workload || !users.has(from.workload));
}

function onwardFrom(model: Model, { from, to, type }: Link, root: PageObject): Link[] {
  const isRouting = (link: Link): boolean => roleOf(link.from) === 'routing';
  const isRole = (link: Link): boolean => link.type === 'BINDS_ROLE';
  if (type === 'BINDS_SUBJECT') return model.outgoing(from).filter(isRole);
  if (type === 'USES_SERVICEACCOUNT')
    return model.incoming(to).filter((link) => link.type === 'BINDS_SUBJECT');
  return from !== root && roleOf(from) === 'routing' ? model.incoming(from).filter(isRouting) : [];
}
