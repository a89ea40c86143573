import type { Finding, NotChecked } from '../checks/types.js';
import { kindAliases } from '../graph/address.js';
import type { KindAliases } from '../graph/analyses/search.js';
import { findUnused } from '../graph/analyses/unused.js';
import { type PictureNode, pictureNode, STATE_NOTES } from '../graph/formats/picture.js';
import { kindKey } from '../graph/ids.js';
import { workloadBehind } from '../graph/owners.js';
import type { Graph } from '../graph/store/graph.js';
import type { GraphNode } from '../graph/types.js';
import type { Filter } from '../graph/views/filter.js';
import { listGraph } from '../graph/views/listing.js';
import { trafficOf } from '../graph/views/traffic/traffic.js';
import type { WorkloadTraffic } from '../graph/views/traffic/types.js';
import { type Health, reportedHealth } from '../health/rules.js';
import { describeOrigin } from '../objects/origin.js';
import { definedKind } from '../objects/scope.js';

/** All that the web page knows. The format may change freely: it only goes to the page of the same build. */
export interface PageData {
  objects: PageObject[];
  /** The ends are positions in `objects`, since ids would be most of a large graph's bytes. */
  edges: [from: number, to: number, type: string, field: string][];
  findings: PageFinding[];
  /** What the checks could not look at, as sentences. */
  notChecked: string[];
  kindAliases: KindAliases;
  /** The names of all environments, and of this one. Absent unless there are several. */
  environments?: { names: readonly string[]; current: string };
  /** Since when the server has not kept up with its sources, as an ISO time. */
  staleSince?: string;
  /** On the page of a change, what it was compared with. */
  base?: string;
  /** The names of the clusters of a federated graph; otherwise empty. */
  clusters: string[];
  /** Why the graph may be out of date or incomplete. */
  notices: string[];
}

/** An object, or something that is only referred to. */
export interface PageObject extends Pick<PictureNode, 'id' | 'kind' | 'name' | 'hasPods'> {
  cluster?: string;
  namespace: string;
  /** Only on what is not among the objects: `missing`, or why it need not be there. */
  absence?: string;
  apiVersion?: string;
  labels?: Record<string, string>;
  at?: string;
  health?: Health;
  isUnused?: true;
  /** The id of the workload whose pod template it was created from. */
  workload?: string;
  /** What a CustomResourceDefinition defines, as `Kind.group`. */
  defines?: string;
  /** Only on a workload. Its ReplicaSets and Pods share it. */
  traffic?: WorkloadTraffic;
  change?: PageChange;
}

export interface PageChange {
  action: 'added' | 'changed' | 'removed';
  lines: { sign: string; text: string }[];
}

export interface PageFinding
  extends Pick<Finding, 'severity' | 'check' | 'code' | 'holder' | 'target' | 'message' | 'next'> {
  at: string;
}

interface PageOptions extends Pick<PageData, 'clusters' | 'notices'> {
  findings: readonly Finding[];
  notChecked?: readonly NotChecked[];
  filter?: Filter;
}

export function pageDataOf(graph: Graph, options: PageOptions): PageData {
  const { findings, notChecked = [], filter, clusters, notices } = options;
  const { resources, edges } = listGraph(graph, filter);
  const ids = new Set([...resources.map(({ id }) => id), ...edges.flatMap(({ from, to }) => [from, to])]);
  const positions = new Map(Array.from(ids, (id, position) => [id, position]));
  const positionOf = (id: string): number => positions.get(id) ?? -1;
  const unused = new Set(findUnused(graph));
  const omitted = graph.size - resources.length;
  const filterNotice = `A filter left out ${omitted} of ${graph.size} objects, also from blast radii.`;
  return {
    objects: Array.from(ids, (id) => {
      const node = graph.node(id);
      if (!node) return absentObject(graph, id);
      return { ...presentObject(graph, node), isUnused: unused.has(node) || undefined };
    }),
    edges: edges.map(({ from, to, type, field = '' }) => [positionOf(from), positionOf(to), type, field]),
    findings: findings.filter(({ holder }) => ids.has(holder) || !graph.node(holder)).map(pageFinding),
    notChecked: notChecked.map(({ at, message }) => (at ? `${describeOrigin(at)}: ${message}` : message)),
    kindAliases: kindAliases(graph),
    clusters,
    notices: omitted > 0 ? [...notices, filterNotice] : notices,
  };
}

export function pageFinding({
  severity,
  check,
  code,
  holder,
  target,
  message,
  next,
  at,
}: Finding): PageFinding {
  return { severity, check, code, holder, target, message, next, at: describeOrigin(at) };
}

function presentObject(graph: Graph, node: GraphNode): PageObject {
  const { id, cluster, namespace, kind, name, object } = node;
  const workload = workloadBehind(graph, node);
  return {
    id,
    cluster,
    namespace,
    kind,
    name,
    hasPods: node.facts.pods !== undefined,
    apiVersion: object.apiVersion,
    labels: object.metadata.labels ?? undefined,
    at: describeOrigin(node.locate()),
    health: reportedHealth(node),
    workload: workload === node ? undefined : workload.id,
    traffic: workload === node ? trafficOf(graph, node) : undefined,
    defines: kind === 'CustomResourceDefinition' ? kindKey(definedKind(object)) : undefined,
  };
}

function absentObject(graph: Graph, id: string): PageObject {
  const { kind, name, state } = pictureNode(graph, id);
  const { cluster, namespace = '' } = graph.addressAt(id) ?? {};
  return { id, cluster, namespace, kind, name, hasPods: false, absence: STATE_NOTES[state] ?? state };
}
