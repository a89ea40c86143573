import { stringifyJson } from '../../objects/json.js';
import {
  type Contents,
  isNamed,
  type NamedReference,
  POD,
  type Reference,
  type SelectorReference,
} from '../facts/types.js';
import { describeSelector } from '../labels.js';
import { memoByRevision } from '../memo.js';
import { isActive } from '../owners.js';
import type { Graph } from '../store/graph.js';
import type { Found } from '../table/path.js';
import type { Address, GraphNode } from '../types.js';
import { contentsAt, contentsMatching } from './contents.js';
import { doubtAbout, doubtAboutExternal, doubtAboutSelector } from './doubts.js';
import { externalNamesIn } from './expected.js';
import { isGranted, REFERENCE_GRANT } from './grants.js';
import { isFullyKnown } from './presence.js';

/** One way in which a reference fails, or `unknown` where the graph cannot tell. */
export type Fault = MissingTarget | MissingPart;

interface MissingTarget {
  readonly what: 'unknown' | 'missing-object' | 'no-match' | 'no-grant';
  /** Why this may do no harm. With it, the fault is only a warning. */
  readonly doubt?: string;
}

export interface MissingPart {
  readonly what: 'missing-key' | 'missing-port';
  readonly needed: Found<string>;
  /** What each source of the target has instead. */
  readonly available: readonly (readonly string[])[];
}

/** The ways in which a reference fails. A sound reference has none. */
export function faultsOf(graph: Graph, referrer: GraphNode, reference: Reference): Fault[] {
  if (reference.optional) return [];
  return isNamed(reference)
    ? namedFaults(graph, referrer, reference)
    : selectorFaults(graph, referrer, reference);
}

/** Whether the check would report an error for a node. */
export function isBroken(graph: Graph, node: GraphNode): boolean {
  if (!isActive(graph, node)) return false;
  return node.facts.references.some((reference) => {
    return faultsOf(graph, node, reference).some((fault) => isError(reference, fault));
  });
}

export function isError({ rule }: Reference, fault: Fault): boolean {
  return fault.what !== 'unknown' && rule.ifAbsent !== 'warning' && !('doubt' in fault && fault.doubt);
}

function namedFaults(graph: Graph, referrer: GraphNode, reference: NamedReference): Fault[] {
  const { target, keys, ports, rule } = reference;
  const crossesNamespaces = target.namespace !== referrer.namespace && target.namespace !== '';
  const needsGrant = rule.needsGrant === true && crossesNamespaces;
  const needsOnlyTheObject = !needsGrant && keys.length + ports.length === 0;
  if (needsOnlyTheObject && graph.index.find(target)) return [];
  const candidates = contentsAt(graph, target);
  if (candidates.length === 0) {
    if (!isFullyKnown(graph, target, referrer)) return [{ what: 'unknown' }];
    return [{ what: 'missing-object', doubt: doubtAbout(graph, referrer, reference) }];
  }
  const faults = [...missingParts('keys', keys, candidates), ...missingParts('ports', ports, candidates)];
  if (needsGrant && !isGranted(graph, reference)) {
    const grants = { ...target, ...REFERENCE_GRANT };
    const isKnown = isFullyKnown(graph, grants, referrer) && externalNamesIn(graph, grants).length === 0;
    faults.push({ what: isKnown ? 'no-grant' : 'unknown' });
  }
  return faults;
}

function selectorFaults(graph: Graph, referrer: GraphNode, reference: SelectorReference): Fault[] {
  const { selection, ports } = reference;
  if (selection.searchedAddresses) {
    return faultsAmong(graph, referrer, selection.searchedAddresses(graph.index));
  }
  const candidates = insufficientContents(graph, reference);
  if (!candidates) return [];
  const collections = (selection.expectedIn ?? selection.namespaces ?? [undefined]).map((namespace) => ({
    cluster: referrer.cluster,
    group: selection.kind === POD ? '' : selection.group,
    kind: selection.kind,
    namespace,
    name: selection.description ?? selection.labels.flatMap(({ values }) => values).join(' '),
  }));
  if (!collections.every((each) => isFullyKnown(graph, each, referrer))) return [{ what: 'unknown' }];

  const external = collections.flatMap((each) => externalNamesIn(graph, each));
  if (external.includes(`{${describeSelector(selection.labels)}}`)) return [];
  if (candidates.length > 0) return missingParts('ports', ports, candidates);
  if (external.every((name) => name.startsWith('{'))) {
    return [{ what: 'no-match', doubt: doubtAboutSelector(graph, referrer, selection) }];
  }
  const doubt = doubtAboutExternal(graph, referrer, selection);
  return [doubt ? { what: 'no-match', doubt } : { what: 'unknown' }];
}

const failedSearches = memoByRevision<Contents[]>();

/**
 * Undefined as soon as a selector has a match and all its ports. Otherwise a list of one entry with the ports of
 * all matches, or an empty list if there is no match. The result is cached, since referrers may share a selector.
 */
function insufficientContents(
  graph: Graph,
  { referrer, selection, ports }: SelectorReference,
): Contents[] | undefined {
  const cache = failedSearches(graph);
  // A function cannot be part of the key. While nothing has failed, making the key would be wasted.
  const isCacheable = !selection.accepts;
  const key = (): string => stringifyJson([referrer.cluster, selection]);
  const cached = isCacheable && cache.size > 0 ? cache.get(key()) : undefined;
  const candidates: Contents[] = [];
  let unmet = ports;
  for (const contents of cached ?? contentsMatching(graph, selection, referrer.cluster)) {
    candidates.push(contents);
    unmet = unmet.filter(({ value }) => contents.ports && !contents.ports.includes(value));
    if (unmet.length === 0) return undefined;
  }
  if (cached) return cached;
  const allPorts = new Set(candidates.flatMap((contents) => contents.ports ?? []));
  const merged = candidates.length === 0 ? [] : [{ ports: [...allPorts] }];
  if (isCacheable) cache.set(key(), merged);
  return merged;
}

function faultsAmong(graph: Graph, referrer: GraphNode, places: readonly Address[]): Fault[] {
  if (places.some((address) => contentsAt(graph, address).length > 0)) return [];
  const isKnown = places.length > 0 && places.every((address) => isFullyKnown(graph, address, referrer));
  return [{ what: isKnown ? 'no-match' : 'unknown' }];
}

const LONGEST_SEARCHED = 16;
const sets = new WeakMap<readonly string[], ReadonlySet<string>>();

/** A long list is made a set once, since thousands of references may each ask for one of thousands of keys. */
function has(names: readonly string[], name: string): boolean {
  if (names.length <= LONGEST_SEARCHED) return names.includes(name);
  const set = sets.get(names) ?? new Set(names);
  sets.set(names, set);
  return set.has(name);
}

function missingParts(
  part: 'keys' | 'ports',
  all: readonly Found<string>[],
  candidates: readonly Contents[],
): Fault[] {
  if (all.length === 0) return [];
  const lists = candidates.map((contents) => contents[part]);
  if (!lists.every((list) => list !== undefined)) return [];
  const what = part === 'keys' ? 'missing-key' : 'missing-port';
  const lacked = all.filter(({ value }) => !lists.some((list) => has(list, value)));
  return lacked.map((needed) => ({ what, needed, available: lists }));
}
