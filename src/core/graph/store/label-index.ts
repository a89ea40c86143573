import { textOf } from '../../objects/data.js';
import { indexName } from '../facts/matchers.js';
import { ANY_KIND, POD, type Selection } from '../facts/types.js';
import { type Labels, NAMESPACE_NAME_LABEL, type Requirement } from '../labels.js';
import { Multimap } from '../multimap.js';
import type { GraphNode } from '../types.js';

/** The labels that a selection of some kind looks at. */
export function labelsAs(kind: string, node: GraphNode): Labels {
  if (kind === 'Namespace') return { ...node.object.metadata.labels, [NAMESPACE_NAME_LABEL]: node.name };
  return (kind === POD ? node.facts.pods?.labels : node.object.metadata.labels) ?? {};
}

/** The kinds under which a selection can find a node. */
export function kindsOf(node: GraphNode): string[] {
  return node.facts.pods && node.kind !== POD ? [node.kind, POD] : [node.kind];
}

export function sizeOf(sets: readonly ReadonlySet<GraphNode>[]): number {
  return sets.reduce((sum, set) => sum + set.size, 0);
}

/** The nodes of one kind, in one namespace or in all. */
class Bucket {
  readonly nodes = new Set<GraphNode>();
  readonly #kind: string;
  /** By key, then value. Built when first asked for, since most kinds are never selected. */
  #byLabel?: Map<string, Multimap<GraphNode>>;
  #byName?: Multimap<GraphNode>;

  constructor(kind: string) {
    this.#kind = kind;
  }

  update(node: GraphNode, action: 'add' | 'delete'): void {
    this.nodes[action](node);
    this.#byName?.[action](indexName(node), node);
    if (this.#byLabel) this.#updateLabels(this.#byLabel, node, action);
  }

  #updateLabels(byLabel: Map<string, Multimap<GraphNode>>, node: GraphNode, action: 'add' | 'delete'): void {
    const labels = labelsAs(this.#kind, node);
    for (const key of Object.keys(labels)) {
      const byValue = byLabel.get(key) ?? new Multimap();
      byValue[action](textOf(labels[key]), node);
      if (byValue.size > 0) byLabel.set(key, byValue);
      else byLabel.delete(key);
    }
  }

  named(name: string): ReadonlySet<GraphNode> {
    if (!this.#byName) {
      this.#byName = new Multimap();
      for (const node of this.nodes) this.#byName.add(indexName(node), node);
    }
    return this.#byName.get(name);
  }

  /** The nodes that meet the most selective of the requirements. */
  candidatesFor(requirements: readonly Requirement[]): ReadonlySet<GraphNode>[] {
    let rarest: ReadonlySet<GraphNode>[] = [this.nodes];
    let least = this.nodes.size;
    for (const { key, operator, values } of requirements) {
      const byValue = this.#labelIndex().get(key);
      if (!byValue) return [];
      if (operator === 'Exists' && byValue.size >= least) continue;
      const sets = (operator === 'Exists' ? [...byValue.keys()] : values).map((value) => byValue.get(value));
      const size = sizeOf(sets);
      if (size < least) [rarest, least] = [sets, size];
    }
    return rarest;
  }

  #labelIndex(): Map<string, Multimap<GraphNode>> {
    if (!this.#byLabel) {
      this.#byLabel = new Map();
      for (const node of this.nodes) this.#updateLabels(this.#byLabel, node, 'add');
    }
    return this.#byLabel;
  }
}

/** Nodes by cluster, namespace, kind and label, so that a selector looks only at likely matches. */
export class LabelIndex {
  readonly #clusters = new Map<string | undefined, Map<string, Map<string, Bucket>>>();
  /** By cluster and kind, across namespaces. Each is built when first asked for. */
  readonly #clusterWide = new Map<string, Bucket>();

  update(node: GraphNode, action: 'add' | 'delete'): void {
    const namespaces = this.#clusters.get(node.cluster) ?? new Map<string, Map<string, Bucket>>();
    const buckets = namespaces.get(node.namespace) ?? new Map<string, Bucket>();
    for (const kind of kindsOf(node)) {
      const bucket = buckets.get(kind) ?? new Bucket(kind);
      bucket.update(node, action);
      if (this.#clusterWide.size > 0) this.#clusterWide.get(`${node.cluster}/${kind}`)?.update(node, action);
      if (bucket.nodes.size > 0) buckets.set(kind, bucket);
      else buckets.delete(kind);
    }
    if (buckets.size > 0) namespaces.set(node.namespace, buckets);
    else namespaces.delete(node.namespace);
    this.#clusters.set(node.cluster, namespaces);
  }

  namespaces(cluster: string | undefined): ReadonlyMap<string, unknown> {
    return this.#clusters.get(cluster) ?? new Map();
  }

  /** Sets that between them hold every node that a selection can match. Its labels must be indexable. */
  candidates(
    { kind, labels, indexNames }: Pick<Selection, 'kind' | 'labels' | 'indexNames'>,
    cluster: string | undefined,
    namespace: string | undefined,
  ): ReadonlySet<GraphNode>[] {
    if (kind === ANY_KIND) {
      const namespaces = namespace === undefined ? [...this.namespaces(cluster).keys()] : [namespace];
      return namespaces.flatMap((each) => this.#everythingIn(cluster, each));
    }
    const bucket =
      namespace === undefined
        ? this.#acrossNamespaces(cluster, kind)
        : this.#clusters.get(cluster)?.get(namespace)?.get(kind);
    if (!bucket) return [];
    return indexNames?.map((name) => bucket.named(name)) ?? bucket.candidatesFor(labels);
  }

  /** A workload is in the bucket of Pods too, and must be given only once. */
  #everythingIn(cluster: string | undefined, namespace: string): Set<GraphNode>[] {
    const buckets = this.#clusters.get(cluster)?.get(namespace) ?? [];
    return Array.from(
      buckets,
      ([kind, { nodes }]) => new Set([...nodes].filter((node) => node.kind === kind)),
    );
  }

  #acrossNamespaces(cluster: string | undefined, kind: string): Bucket {
    const key = `${cluster}/${kind}`;
    const known = this.#clusterWide.get(key);
    if (known) return known;
    const bucket = new Bucket(kind);
    for (const buckets of this.#clusters.get(cluster)?.values() ?? []) {
      for (const node of buckets.get(kind)?.nodes ?? []) bucket.update(node, 'add');
    }
    this.#clusterWide.set(key, bucket);
    return bucket;
  }
}
