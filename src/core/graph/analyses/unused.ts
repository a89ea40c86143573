import { groupBy, memoised } from '../../objects/collections.js';
import { stringAt } from '../../objects/data.js';
import { byId, kindKey, placeName, plainId } from '../ids.js';
import { mentionsOf } from '../mentions.js';
import { OWNS, ownerReferenceOf } from '../owners.js';
import { referrerReads } from '../reads.js';
import { isBuiltIn } from '../resolve/expected.js';
import { CREATES } from '../store/edges.js';
import type { Graph } from '../store/graph.js';
import type { GraphNode } from '../types.js';

const RBAC = 'rbac.authorization.k8s.io';
const KINDS = new Set([
  'ConfigMap',
  'Secret',
  'PersistentVolumeClaim',
  'ServiceAccount',
  `Role.${RBAC}`,
  `ClusterRole.${RBAC}`,
]);

/** Edges that say something of their target without using it. */
const NOT_A_USE = new Set(['ENFORCES', 'REPORTS_ON', 'RESERVED_FOR', OWNS]);

/** Secrets that a program keeps as its own records, and finds by type or label. */
const RECORD_TYPES =
  /^(helm\.sh\/|bootstrap\.kubernetes\.io\/|keelson\b|kubernetes\.io\/service-account-token$)/;
/** Labels by which Kubernetes or a well-known program finds an object. */
const CLAIMED_BY_LABEL =
  /^(kubernetes\.io\/bootstrapping$|rbac\.authorization\.k8s\.io\/aggregate-to-|grafana_|loki_rule$|argocd\.argoproj\.io\/secret-type$|workflows\.argoproj\.io\/configmap-type$)/;
/** Labels whose keys are ordinary words, so that finding one in an argument proves nothing. */
const COMMON_LABELS = new Set(['app', 'name', 'component', 'release', 'chart', 'version', 'tier', 'env']);

/** ConfigMaps, Secrets, claims, accounts and roles that nothing refers to, where that can be known. */
export function findUnused(graph: Graph, nodes: readonly GraphNode[] = graph.nodes()): GraphNode[] {
  const byPlace = groupBy(graph.nodes(), placeName);
  const verdicts = new Map<string, boolean>();
  function canTell(node: GraphNode): boolean {
    const key = plainId({ ...node, name: '' });
    const verdict = verdicts.get(key) ?? wereUsersRead(graph, node);
    verdicts.set(key, verdict);
    return verdict;
  }
  const candidates = nodes.filter((node) => KINDS.has(kindKey(node)) && !isManagedElsewhere(graph, node));
  const mentions = memoised((place: string) => mentionsIn(byPlace.get(place) ?? [], graph));
  const unreferenced = candidates.filter((node) => !isUsed(graph, node) && canTell(node));
  return unreferenced.filter((node) => !isMentioned(node, mentions(placeName(node)))).sort(byId);
}

/** The words in the programs' arguments and in the custom resources of a namespace. */
function mentionsIn(nodes: readonly GraphNode[], graph: Graph): Set<string> {
  const readers = nodes.filter(
    ({ group, facts }) => facts.pods || (group.includes('.') && !group.endsWith('.k8s.io')),
  );
  return new Set(readers.flatMap((node) => [...mentionsOf(graph, node)]));
}

/** An object counts as used if a program is given its name, or a sidecar is given a label that it has. */
function isMentioned({ kind, name, object }: GraphNode, words: ReadonlySet<string>): boolean {
  if (words.has(name)) return true;
  const labels = kind === 'ConfigMap' || kind === 'Secret' ? Object.keys(object.metadata.labels ?? {}) : [];
  return labels.some((key) => !COMMON_LABELS.has(key) && words.has(key));
}

function isUsed(graph: Graph, node: GraphNode): boolean {
  return graph.incoming(node.id).some(({ type }) => {
    // A workload makes a claim in order to mount it; a controller makes a Secret for others.
    return type === CREATES ? node.kind === 'PersistentVolumeClaim' : !NOT_A_USE.has(type);
  });
}

function isManagedElsewhere(graph: Graph, node: GraphNode): boolean {
  return (
    isBuiltIn(graph, node) ||
    (node.live && node.namespace.startsWith('kube-')) ||
    ownerReferenceOf(node) !== undefined ||
    node.facts.creations.some(({ onlyAddsKeys }) => !onlyAddsKeys) ||
    RECORD_TYPES.test(stringAt(node.object, ['type']) ?? '') ||
    Object.keys(node.object.metadata.labels ?? {}).some((key) => CLAIMED_BY_LABEL.test(key))
  );
}

/** Whether every kind that could use the object was read in its namespace, or in all if it has none. */
function wereUsersRead(graph: Graph, node: GraphNode): boolean {
  const coverage = graph.coverage(node.cluster);
  if (!coverage) return true;
  return referrerReads(graph, [node.object]).every(({ group, kind, namespace }) => {
    const isUnlikelyUser = namespace === '' && node.namespace !== '';
    return isUnlikelyUser || coverage.covers(group, kind, node.namespace);
  });
}
