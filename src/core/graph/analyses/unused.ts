import { stringAt } from '../../objects/data.js';
import { byId, kindKey, plainId } from '../ids.js';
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
const CLAIMED_BY_LABEL = /^(kubernetes\.io\/bootstrapping$|rbac\.authorization\.k8s\.io\/aggregate-to-)/;

/** ConfigMaps, Secrets, claims, accounts and roles that nothing refers to, where that can be known. */
export function findUnused(graph: Graph, nodes: readonly GraphNode[] = graph.nodes()): GraphNode[] {
  const verdicts = new Map<string, boolean>();
  function canTell(node: GraphNode): boolean {
    const key = plainId({ ...node, name: '' });
    const verdict = verdicts.get(key) ?? wereUsersRead(graph, node);
    verdicts.set(key, verdict);
    return verdict;
  }
  const candidates = nodes.filter((node) => KINDS.has(kindKey(node)) && !isManagedElsewhere(graph, node));
  return candidates.filter((node) => !isUsed(graph, node) && canTell(node)).sort(byId);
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

/** The likely users lie beside the object, or anywhere for one that has no namespace. */
function wereUsersRead(graph: Graph, node: GraphNode): boolean {
  const coverage = graph.coverage(node.cluster);
  if (!coverage) return true;
  return referrerReads(graph, [node.object]).every(({ group, kind, namespace }) => {
    const isUnlikelyUser = namespace === '' && node.namespace !== '';
    return isUnlikelyUser || coverage.covers(group, kind, node.namespace);
  });
}
