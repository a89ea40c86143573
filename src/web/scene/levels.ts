import { FAINT_EDGES, type Role, roleOf } from '../../core/graph/formats/roles.js';
import { Multimap } from '../../core/graph/multimap.js';
import type { PageObject } from '../../core/inspect/page-data.js';
import { groupBy } from '../../core/objects/collections.js';
import type { Blast } from '../state/blast.js';
import { type Link, type Model, pathsOf } from '../state/model.js';
import { counted, joinNotes, namespaceLabel } from '../words.js';
import { withinLimits, withoutHubArrows } from './limits.js';
import { type Arrow, type Box, EMPTY_SCENE, type Scene, sceneOf } from './scene.js';

/** Records that the cluster keeps about other objects. */
const BOOKKEEPING = new Set(['Endpoints', 'EndpointSlice', 'ControllerRevision']);

/** One box per namespace, and the number of references between each two. */
export function clusterScene(model: Model): Scene {
  const present = model.objects.filter(({ absence }) => !absence);
  const contents = groupBy(present, ({ namespace }) => namespace);
  const boxes = model.namespaces().map((name) => namespaceBox(model, name, contents.get(name) ?? []));

  const arrows = new Map<string, Arrow>();
  // Arrows both ways lie on one line, so they share a count.
  const between = new Multimap<Link>();
  const pairOf = ({ from, to }: Arrow): string => [from, to].sort().join('\n');
  for (const link of model.links) {
    const arrow = { from: namespaceBoxId(link.from.namespace), to: namespaceBoxId(link.to.namespace) };
    if (link.from.absence || link.to.absence || arrow.from === arrow.to) continue;
    arrows.set(`${arrow.from}\n${arrow.to}`, arrow);
    between.add(pairOf(arrow), link);
  }
  const labelled = Array.from(arrows.values(), (arrow) => {
    return { ...arrow, label: String(between.get(pairOf(arrow)).size) };
  });
  return withinLimits(withoutHubArrows({ ...EMPTY_SCENE, boxes, arrows: labelled }));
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
    caption: joinNotes(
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

/** What a change adds, changes, removes or breaks, with the objects next to those. */
export function changeScene(model: Model): Scene {
  const marked = model.objects.filter((object) => object.change ?? model.severityOf(object));
  const links = marked
    .flatMap((object) => [...model.outgoing(object), ...model.incoming(object)])
    .filter(isWorthDrawing);
  const objects = new Set([...marked, ...endsOf(links)]);
  const [namespace = '', second] = new Set(marked.map((object) => object.namespace).filter(Boolean));
  return withinLimits(
    withoutHubArrows(sceneOf(model, objects, links, { namespace: second ? '' : namespace })),
  );
}

function endsOf(links: Iterable<Link>): PageObject[] {
  return Array.from(links).flatMap(({ from, to }) => [from, to]);
}

/** A namespace's objects, without those that the cluster derives from them. */
export function objectsIn(model: Model, namespace: string): PageObject[] {
  const isDerived = ({ workload, kind }: PageObject): boolean =>
    workload !== undefined || BOOKKEEPING.has(kind);
  return model.objects.filter(
    (object) => object.namespace === namespace && (object.change || !object.absence) && !isDerived(object),
  );
}

/** A namespace's objects and their neighbours. What is faulty or changed is never hidden. */
export function namespaceScene(model: Model, namespace: string, hidden: ReadonlySet<Role>): Scene {
  // A CustomResourceDefinition that calls a conversion webhook is part of the routing.
  const roleHere = (object: PageObject): Role =>
    roleOf(object) === 'other' && model.outgoing(object).some(({ type }) => type === 'CALLS')
      ? 'routing'
      : roleOf(object);
  const isShown = (object: PageObject): boolean =>
    !hidden.has(roleHere(object)) || !!(model.severityOf(object) ?? object.change);
  // Left out: the users of cluster-scoped objects, and policies, since both are in every namespace.
  const isFromOtherNamespace = ({ from, type }: Link): boolean =>
    namespace !== '' && from.namespace !== namespace && !FAINT_EDGES.test(type);
  const own = objectsIn(model, namespace).filter(isShown);
  const near = own
    .flatMap((object) => [...model.outgoing(object), ...model.incoming(object).filter(isFromOtherNamespace)])
    .filter(isWorthDrawing);
  const links = [...near, ...near.flatMap(({ from }) => gatewayLinksOf(model, from))];
  const neighbours = endsOf(links).filter(isShown);
  return withinLimits(
    withoutHubArrows(sceneOf(model, new Set([...own, ...neighbours]), links, { namespace })),
  );
}

function gatewayLinksOf(model: Model, route: PageObject): Link[] {
  return roleOf(route) === 'routing'
    ? model.outgoing(route).filter(({ type }) => type === 'ATTACHED_TO')
    : [];
}

/** A Pod's edges repeat those of its workload, and every namespace has the default account. */
function isWorthDrawing({ from, to, type }: Link): boolean {
  if (type === 'USES_SERVICEACCOUNT' && to.name === 'default' && to.absence) return false;
  return type === 'OWNS' || !(from.workload || to.workload);
}

/** Any object, with what it owns, its neighbours, the ways that traffic comes and goes, and the roles it holds. */
export function workloadScene(model: Model, root: PageObject, blast?: Blast): Scene {
  const owned = new Set([root]);
  for (const owner of owned) {
    for (const { from, type } of model.incoming(owner)) if (type === 'OWNS') owned.add(from);
  }
  const isDrawn = (link: Link): boolean => isWorthDrawing(link) || (link.from === root && !link.to.absence);
  const links = new Set([...owned].flatMap((object) => model.outgoing(object)).filter(isDrawn));
  for (const link of usersOf(model, root)) links.add(link);
  for (const link of links) for (const next of onwardFrom(model, link, root)) links.add(next);
  for (const link of trafficLinksOf(model, root)) links.add(link);
  for (const { via } of blast?.values() ?? []) if (via) links.add(via);

  const objects = new Set([root, ...endsOf(links), ...(blast?.keys() ?? [])]);
  return withinLimits(sceneOf(model, objects, [...links], { root, namespace: root.namespace }), root.id);
}

/** Each step of each way in and out. A workload that reads a host name from a ConfigMap has no edge for it. */
function trafficLinksOf(model: Model, root: PageObject): Link[] {
  return pathsOf(root).flatMap(({ hops }) => {
    return hops.flatMap(({ id }, index) => {
      const [from, to] = [model.object(hops[index - 1]?.id), model.object(id)];
      if (!from || !to) return [];
      const edge =
        model.outgoing(from).find((link) => link.to === to) ??
        gatewayLinksOf(model, to).find((link) => link.to === from);
      return edge ?? { from, to, type: 'CONNECTS_TO', field: '' };
    });
  });
}

/** Without a Pod or ReplicaSet whose workload is a user too. */
function usersOf(model: Model, object: PageObject): Link[] {
  const links = model.incoming(object);
  const users = new Set(links.map(({ from }) => from.id));
  return links.filter(({ from }) => !from.workload || !users.has(from.workload));
}

/** The links that continue one: to an account's roles, through a policy, or back along the way that traffic comes in. */
function onwardFrom(model: Model, { from, to, type }: Link, root: PageObject): Link[] {
  const isRouting = (link: Link): boolean => roleOf(link.from) === 'routing';
  const isRole = (link: Link): boolean => link.type === 'BINDS_ROLE';
  if (type === 'BINDS_SUBJECT') return model.outgoing(from).filter(isRole);
  if (type === 'USES_SERVICEACCOUNT')
    return model.incoming(to).filter((link) => link.type === 'BINDS_SUBJECT');
  if (to === root && type === 'SELECTS_NP') return policyLinksOf(model, from, /^ALLOWS_/);
  if (to === root && type.startsWith('ALLOWS_')) return policyLinksOf(model, from, /^SELECTS_NP$/);
  if (from === root || roleOf(from) !== 'routing') return [];
  return [...model.incoming(from).filter(isRouting), ...gatewayLinksOf(model, from)];
}

function policyLinksOf(model: Model, policy: PageObject, types: RegExp): Link[] {
  return model.outgoing(policy).filter((link) => types.test(link.type) && isWorthDrawing(link));
}
