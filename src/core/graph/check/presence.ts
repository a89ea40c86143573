import { type Offer, POD, type Selection } from '../facts/types.js';
import { parseKind } from '../ids.js';
import { matchesLabels } from '../labels.js';
import { workloadBehind } from '../owners.js';
import { matchesPattern } from '../patterns.js';
import type { Graph } from '../store/graph.js';
import type { BuiltInRule } from '../table/rules.js';
import { namesOf, type Value } from '../table/value.js';
import type { Address, GraphNode } from '../types.js';

/** A kind in a namespace, or in every namespace. */
export type Shelf = Pick<Address, 'cluster' | 'group' | 'kind'> & { readonly namespace?: string };

/**
 * - `present`: in the graph.
 * - `expected`: made by a controller or by the cluster, or declared as external.
 * - `missing`: known not to exist.
 * - `unknown`: lies where nothing was read.
 */
export type Presence = 'present' | 'expected' | 'missing' | 'unknown';

export function presenceOf(graph: Graph, address: Address): Presence {
  if (graph.index.find(address)) return 'present';
  if (offersAt(graph, address).length > 0) return 'expected';
  return isFullyKnown(graph, address) ? 'missing' : 'unknown';
}

const offers = new WeakMap<GraphNode, Offer>();

function offerOf({ table }: Graph, node: GraphNode): Offer {
  let offer = offers.get(node);
  if (!offer) {
    const { keys, ports } = table.rulesFor(node);
    const names = (value: Value | undefined): string[] | undefined => {
      return (
        value && namesOf(value, { root: node.object, value: node.object, at: [] }).map((found) => found.value)
      );
    };
    offer = { keys: names(keys), ports: names(ports) };
    offers.set(node, offer);
  }
  return offer;
}

/** What each source of an object puts into it. Empty if nothing makes the object. */
export function offersAt(graph: Graph, address: Address): Offer[] {
  const node = graph.index.find(address);
  const creations = graph.index.creationsOf(address);
  const declared = graph.external.some((pattern) => matchesAddress(pattern, address)) ? [{}] : [];
  if (node) return [offerOf(graph, node), ...creations, ...(node.live ? [] : declared)];
  const builtIn = builtInAt(graph, address).filter((rule) => !isDisproved(graph, rule, address));
  const isMade = builtIn.length + declared.length > 0 || creations.some(({ onlyAddsKeys }) => !onlyAddsKeys);
  return isMade ? [...builtIn, ...declared, ...creations] : [];
}

/** What the matches of a selection offer, with the objects that are yet to be made. */
export function* offersMatching(graph: Graph, selection: Selection, cluster?: string): Iterable<Offer> {
  for (const node of graph.index.matches(selection, cluster)) {
    const offer = selection.kind === POD ? lastingPods(graph, node, selection) : offerOf(graph, node);
    if (offer) yield offer;
  }
  for (const namespace of selection.namespaces ?? [...graph.index.namespaces(cluster), undefined]) {
    const created =
      namespace === undefined ? [] : [...graph.index.labelledCreationsIn({ cluster, namespace })];
    const expected = [
      ...builtInOn(graph, { ...selection, namespace }),
      ...created.filter(({ target }) => isSelectedAs(graph, selection.kind, target)),
    ];
    yield* expected.filter(({ labels }) => labels && matchesLabels(selection.labels, labels));
  }
}

function isSelectedAs({ table }: Graph, selected: string, { group = '', kind }: Address): boolean {
  return selected === POD ? table.rulesFor({ group, kind }).pods !== undefined : kind === selected;
}

export function isBuiltIn(graph: Graph, address: Address): boolean {
  return builtInAt(graph, address).length > 0;
}

/** A pattern such as `system:*` is a guess, which would pass any misspelling. A cluster knows better. */
function isDisproved(graph: Graph, { name: patterns }: BuiltInRule, address: Address): boolean {
  const { cluster, group = '', kind, namespace, name } = address;
  if (patterns.includes(name) || patterns.includes('*')) return false;
  return graph.coverage(cluster)?.covers(group, kind, namespace) ?? false;
}

function builtInAt(graph: Graph, address: Address): BuiltInRule[] {
  return builtInOn(graph, address).filter(({ name }) =>
    name.some((each) => matchesPattern(each, address.name)),
  );
}

/**
 * A workload's old ReplicaSets must not hide that its template no longer matches. Its Pods still count,
 * since they may have gained labels, but as they will be once a template from the sources is rolled out.
 */
function lastingPods(graph: Graph, node: GraphNode, selection: Selection): Offer | undefined {
  const workload = workloadBehind(graph, node);
  if (workload === node) return node.facts.pods;
  if (node.kind !== POD) return undefined;
  if (workload.live) return node.facts.pods;
  const labels = { ...node.facts.pods?.labels, ...workload.facts.pods?.labels };
  return matchesLabels(selection.labels, labels) ? workload.facts.pods : undefined;
}

function builtInOn({ table }: Graph, shelf: Shelf): BuiltInRule[] {
  return table.builtIn.filter((rule) => {
    const { group, kind } = parseKind(rule.kind);
    const isInNamespace =
      shelf.namespace === undefined || matchesPattern(rule.namespace ?? '*', shelf.namespace);
    return kind === shelf.kind && group === (shelf.group ?? group) && isInNamespace;
  });
}

function matchesAddress(pattern: Address, address: Address): boolean {
  return matchesShelf(pattern, address) && matchesPattern(pattern.name, address.name);
}

function matchesShelf(pattern: Address, shelf: Shelf): boolean {
  return (['cluster', 'group', 'kind', 'namespace'] as const).every((part) => {
    const [wanted, actual] = [pattern[part], shelf[part]];
    return wanted === undefined || actual === undefined || matchesPattern(wanted, actual);
  });
}

/** Whether something declared as external could be among a selector's matches. */
export function hasExternalOn(graph: Graph, shelf: Shelf): boolean {
  return graph.external.some((pattern) => matchesShelf(pattern, shelf));
}

/** Whether the graph holds every object on a shelf, so that one which is not there is missing. */
export function isFullyKnown(graph: Graph, shelf: Shelf, holder?: GraphNode): boolean {
  const { cluster, group, kind, namespace } = shelf;
  if (namespace && mayBeInstalled(graph, { cluster, namespace }, holder)) return false;
  const coverage = graph.coverage(cluster);
  if (coverage) return group !== undefined && coverage.covers(group, kind, namespace ?? '');

  // Files are taken to be all that is deployed to the namespaces that they put objects in.
  if (namespace === undefined || graph.table.rulesFor({ group: group ?? '', kind }).supplied) return false;
  return (
    namespace === '' || (!namespace.startsWith('kube-') && graph.index.hasObjectsIn({ cluster, namespace }))
  );
}

/** An installer cannot supply what it, or its source, needs first; and a live one has done its work. */
function mayBeInstalled(
  { index }: Graph,
  place: Pick<Address, 'cluster' | 'namespace'>,
  holder?: GraphNode,
): boolean {
  const installers = index.installersInto(place);
  if (installers.size === 0) return false;
  const users = holder ? [holder, ...index.referencesTo(holder).map((each) => index.find(each.holder))] : [];
  return !users.some((user) => user?.facts.installsInto) && [...installers].some(({ live }) => !live);
}
