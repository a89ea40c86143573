import {
  isNamed,
  type NamedReference,
  type Offer,
  POD,
  type Reference,
  type Selection,
  type SelectorReference,
} from '../facts/types.js';
import { isActiveHolder } from '../owners.js';
import type { Graph } from '../store/graph.js';
import type { Found } from '../table/path.js';
import type { Address, GraphNode } from '../types.js';
import { hasExternalIn } from './expected.js';
import { isGranted, REFERENCE_GRANT } from './grants.js';
import { memoByRevision } from './memo.js';
import { offersAt, offersMatching } from './offers.js';
import { isFullyKnown } from './presence.js';

/** One way in which a reference fails, or `unknown` where the graph cannot tell. */
export type Fault =
  | { readonly what: 'unknown' | 'missing-object' | 'no-match' | 'no-grant' }
  | {
      readonly what: 'missing-key' | 'missing-port';
      readonly wanted: Found<string>;
      /** What each source of the target has instead. */
      readonly offered: readonly (readonly string[])[];
    };

/** None if the reference holds. */
export function faultsOf(graph: Graph, holder: GraphNode, reference: Reference): Fault[] {
  if (reference.optional) return [];
  return isNamed(reference)
    ? namedFaults(graph, holder, reference)
    : selectorFaults(graph, holder, reference);
}

/** Whether the check would report an error for a node. */
export function isBroken(graph: Graph, node: GraphNode): boolean {
  if (!isActiveHolder(graph, node)) return false;
  return node.facts.references.some((reference) => {
    return faultsOf(graph, node, reference).some((fault) => isError(reference, fault));
  });
}

export function isError({ rule }: Reference, fault: Fault): boolean {
  return fault.what !== 'unknown' && rule.ifAbsent !== 'warning';
}

function namedFaults(graph: Graph, holder: GraphNode, reference: NamedReference): Fault[] {
  const { target, keys, ports, rule } = reference;
  const isRemote =
    rule.needsGrant === true && target.namespace !== holder.namespace && target.namespace !== '';
  if (!isRemote && keys.length + ports.length === 0 && graph.index.find(target)) return [];
  const offers = offersAt(graph, target);
  if (offers.length === 0)
    return [{ what: isFullyKnown(graph, target, holder) ? 'missing-object' : 'unknown' }];
  const faults = [...missingParts('keys', keys, offers), ...missingParts('ports', ports, offers)];
  if (isRemote && !isGranted(graph, reference)) {
    const grants = { ...target, ...REFERENCE_GRANT };
    faults.push({
      what: isFullyKnown(graph, grants, holder) && !hasExternalIn(graph, grants) ? 'no-grant' : 'unknown',
    });
  }
  return faults;
}

function selectorFaults(graph: Graph, holder: GraphNode, { selection, ports }: SelectorReference): Fault[] {
  if (selection.searchedAddresses)
    return faultsAmong(graph, holder, selection.searchedAddresses(graph.index));
  const offers = offersUnlessEnough(graph, selection, holder.cluster, ports);
  if (!offers) return [];
  const group = selection.kind === POD ? '' : selection.group;
  const isKnown = (selection.expectedIn ?? selection.namespaces ?? [undefined]).every((namespace) => {
    const collection = { cluster: holder.cluster, group, kind: selection.kind, namespace };
    return isFullyKnown(graph, collection, holder) && !hasExternalIn(graph, collection);
  });
  if (!isKnown) return [{ what: 'unknown' }];
  return offers.length === 0 ? [{ what: 'no-match' }] : missingParts('ports', ports, offers);
}

const fullSearches = memoByRevision<Offer[]>();

/**
 * What a selection's matches offer, as one offer or none; undefined if they have all the ports. Only a
 * fault takes a look at every match, and that is kept, since many holders may share a selector.
 */
function offersUnlessEnough(
  graph: Graph,
  selection: Selection,
  cluster: string | undefined,
  ports: readonly Found<string>[],
): Offer[] | undefined {
  const searches = fullSearches(graph);
  const key = (): string => JSON.stringify([cluster, selection]);
  const known = searches.size > 0 && !selection.accepts ? searches.get(key()) : undefined;
  const offers: Offer[] = [];
  let wanted = ports;
  for (const offer of known ?? offersMatching(graph, selection, cluster)) {
    offers.push(offer);
    wanted = wanted.filter(({ value }) => offer.ports && !offer.ports.includes(value));
    if (wanted.length === 0) return undefined;
  }
  if (known) return known;
  const merged =
    offers.length === 0 ? [] : [{ ports: [...new Set(offers.flatMap((offer) => offer.ports ?? []))] }];
  if (!selection.accepts) searches.set(key(), merged);
  return merged;
}

function faultsAmong(graph: Graph, holder: GraphNode, places: readonly Address[]): Fault[] {
  if (places.some((address) => offersAt(graph, address).length > 0)) return [];
  const isKnown = places.length > 0 && places.every((address) => isFullyKnown(graph, address, holder));
  return [{ what: isKnown ? 'no-match' : 'unknown' }];
}

const sets = new WeakMap<readonly string[], ReadonlySet<string>>();

/** Kept, since thousands of references may each ask for one of thousands of keys. */
function setOf(names: readonly string[]): ReadonlySet<string> {
  const set = sets.get(names) ?? new Set(names);
  sets.set(names, set);
  return set;
}

function missingParts(
  part: 'keys' | 'ports',
  all: readonly Found<string>[],
  offers: readonly Offer[],
): Fault[] {
  if (all.length === 0) return [];
  const lists = offers.map((offer) => offer[part]);
  if (!lists.every((list) => list !== undefined)) return [];
  const what = part === 'keys' ? 'missing-key' : 'missing-port';
  const lacked = all.filter(({ value }) => !lists.some((list) => setOf(list).has(value)));
  return lacked.map((wanted) => ({ what, wanted, offered: lists }));
}
