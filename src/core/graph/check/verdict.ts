import {
  isNamed,
  type NamedReference,
  type Offer,
  POD,
  type Reference,
  type SelectorReference,
} from '../facts/types.js';
import { isActiveHolder } from '../owners.js';
import type { Graph } from '../store/graph.js';
import type { Found } from '../table/path.js';
import type { Address, GraphNode } from '../types.js';
import { type Collection, hasExternalIn } from './expected.js';
import { isGranted, REFERENCE_GRANT } from './grants.js';
import { memoByRevision } from './memo.js';
import { offersAt, offersMatching } from './offers.js';
import { isFullyKnown } from './presence.js';

/** One way in which a reference fails, or `unknown` where the graph cannot tell. */
export type Fault = { readonly what: 'unknown' | 'missing-object' | 'no-match' | 'no-grant' } | MissingPart;

export interface MissingPart {
  readonly what: 'missing-key' | 'missing-port';
  readonly wanted: Found<string>;
  /** What each source of the target has instead. */
  readonly offered: readonly (readonly string[])[];
}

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
  const crossesNamespaces = target.namespace !== holder.namespace && target.namespace !== '';
  const needsGrant = rule.needsGrant === true && crossesNamespaces;
  const needsOnlyTheObject = !needsGrant && keys.length + ports.length === 0;
  if (needsOnlyTheObject && graph.index.find(target)) return [];
  const offers = offersAt(graph, target);
  if (offers.length === 0) {
    return [{ what: isFullyKnown(graph, target, holder) ? 'missing-object' : 'unknown' }];
  }
  const faults = [...missingParts('keys', keys, offers), ...missingParts('ports', ports, offers)];
  if (needsGrant && !isGranted(graph, reference)) {
    const grants = { ...target, ...REFERENCE_GRANT };
    faults.push({ what: hasEveryMember(graph, grants, holder) ? 'no-grant' : 'unknown' });
  }
  return faults;
}

/** Whether finding no match in a collection proves that there is none. */
function hasEveryMember(graph: Graph, collection: Collection, holder: GraphNode): boolean {
  return isFullyKnown(graph, collection, holder) && !hasExternalIn(graph, collection);
}

function selectorFaults(graph: Graph, holder: GraphNode, reference: SelectorReference): Fault[] {
  const { selection, ports } = reference;
  if (selection.searchedAddresses)
    return faultsAmong(graph, holder, selection.searchedAddresses(graph.index));
  const offers = insufficientOffers(graph, reference);
  if (!offers) return [];
  const group = selection.kind === POD ? '' : selection.group;
  const namespaces = selection.expectedIn ?? selection.namespaces ?? [undefined];
  const isKnown = namespaces.every((namespace) => {
    return hasEveryMember(graph, { cluster: holder.cluster, group, kind: selection.kind, namespace }, holder);
  });
  if (!isKnown) return [{ what: 'unknown' }];
  return offers.length === 0 ? [{ what: 'no-match' }] : missingParts('ports', ports, offers);
}

const failedSearches = memoByRevision<Offer[]>();

/**
 * Undefined as soon as a selector has a match and all its ports. Otherwise what its matches offer, merged
 * into one offer or none. That takes a look at every match, and is cached, since holders may share a selector.
 */
function insufficientOffers(
  graph: Graph,
  { holder, selection, ports }: SelectorReference,
): Offer[] | undefined {
  const cache = failedSearches(graph);
  // A function cannot be part of the key. While nothing has failed, making the key would be wasted.
  const isCacheable = !selection.accepts;
  const key = (): string => JSON.stringify([holder.cluster, selection]);
  const cached = isCacheable && cache.size > 0 ? cache.get(key()) : undefined;
  const offers: Offer[] = [];
  let unmet = ports;
  for (const offer of cached ?? offersMatching(graph, selection, holder.cluster)) {
    offers.push(offer);
    unmet = unmet.filter(({ value }) => offer.ports && !offer.ports.includes(value));
    if (unmet.length === 0) return undefined;
  }
  if (cached) return cached;
  const allPorts = new Set(offers.flatMap((offer) => offer.ports ?? []));
  const merged = offers.length === 0 ? [] : [{ ports: [...allPorts] }];
  if (isCacheable) cache.set(key(), merged);
  return merged;
}

function faultsAmong(graph: Graph, holder: GraphNode, places: readonly Address[]): Fault[] {
  if (places.some((address) => offersAt(graph, address).length > 0)) return [];
  const isKnown = places.length > 0 && places.every((address) => isFullyKnown(graph, address, holder));
  return [{ what: isKnown ? 'no-match' : 'unknown' }];
}

const sets = new WeakMap<readonly string[], ReadonlySet<string>>();

/** Cached, since thousands of references may each ask for one of thousands of keys. */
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
