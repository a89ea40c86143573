import { groupOf, type KubeObject, nameOf, type SourcedObject } from '../../objects/object.js';
import { Scopes } from '../../objects/scope.js';
import { withoutSecrets } from '../../objects/secrets.js';
import type { Unseen } from '../../objects/unseen.js';
import { factsOf } from '../facts/extract.js';
import { compareText, parseId, plainId, qualifiedId } from '../ids.js';
import { Multimap } from '../multimap.js';
import { ReferenceTable } from '../table/table.js';
import type { Address, Coverage, Edge, ExtraEdge, GraphChange, GraphNode } from '../types.js';
import { distinct, edgesFrom, edgesInto } from './edges.js';
import { GraphIndex } from './graph-index.js';

export interface GraphOptions {
  /** Default: the built-in table. */
  table?: ReferenceTable;
  /** Must know a kind's scope before objects of it, or references to it, are added. */
  scopes?: Scopes;
  /** Where objects that name no namespace belong. */
  namespace?: string;
  /** Objects that something else creates. Each part may be a pattern. */
  external?: readonly Address[];
}

export interface Placement {
  /** Only in a graph of several clusters. It holds neither `:` nor `/`. */
  cluster?: string;
  /** The object was read from a cluster. */
  live?: boolean;
}

/** Objects and the edges between them. Every answer is right after every upsert and delete. */
export class Graph {
  readonly table: ReferenceTable;
  readonly scopes: Scopes;
  readonly external: readonly Address[];
  /** The parts of the sources that could not be rendered. */
  unseen: readonly Unseen[] = [];
  /** Look-ups by reference and by selector. Only this class may change it. */
  readonly index: Omit<GraphIndex, 'add' | 'delete'>;
  readonly #index: GraphIndex;
  readonly #namespace?: string;
  readonly #coverage = new Map<string | undefined, Coverage>();
  readonly #listeners = new Set<(change: GraphChange) => void>();
  /** Edges from rule packs, by the qualified id of the object that gave them and by the plain ids of their ends. */
  readonly #extraBySource = new Map<string, readonly ExtraEdge[]>();
  readonly #extraByEnd = new Multimap<ExtraEdge>();
  #revision = 0;

  constructor(options: GraphOptions = {}) {
    this.table = options.table ?? new ReferenceTable();
    this.scopes = options.scopes ?? new Scopes();
    this.external = options.external ?? [];
    this.#namespace = options.namespace;
    this.#index = new GraphIndex(this.table);
    this.index = this.#index;
    for (const { group, kind } of this.table.clusterScopedKinds) this.scopes.declare(group, kind, true);
  }

  /** Grows with every change, coverage included. Whatever was computed at this revision still holds. */
  get revision(): number {
    return this.#revision;
  }

  get size(): number {
    return this.#index.nodes.size;
  }

  /** The names of the clusters in the graph. A graph of files or of one cluster has only `undefined`. */
  get clusters(): (string | undefined)[] {
    return this.#coverage.size > 0 ? [...this.#coverage.keys()] : [undefined];
  }

  node(id: string): GraphNode | undefined {
    return this.#index.nodes.get(id);
  }

  /** In no promised order. */
  nodes(): GraphNode[] {
    return [...this.#index.nodes.values()];
  }

  /** Where an object lands in this graph. */
  addressOf(object: KubeObject, { cluster, live }: Placement = {}): Address & { group: string } {
    const namespace = live
      ? (object.metadata.namespace ?? '')
      : this.scopes.namespaceOf(object, this.#namespace);
    return { cluster, group: groupOf(object.apiVersion), kind: object.kind, namespace, name: nameOf(object) };
  }

  /** What an id stands for. If no object has it, the references to it supply the API group. */
  addressAt(id: string): Address | undefined {
    const node = this.node(id);
    if (node) return node;
    const address = parseId(id);
    return address && (this.#index.referencesTo(address)[0]?.target ?? address);
  }

  /** The node that stands for an object. */
  nodeOf(object: KubeObject, placement?: Placement): GraphNode | undefined {
    return this.#index.find(this.addressOf(object, placement));
  }

  upsert(sourced: SourcedObject, placement: Placement = {}): GraphNode {
    const address = this.addressOf(sourced.object, placement);
    const object = withoutSecrets(sourced.object);
    const context = { referrer: address, table: this.table, scopes: this.scopes };
    const id = this.#assignId(address);
    const previous = this.node(id);
    const node: GraphNode = {
      id,
      cluster: address.cluster,
      group: address.group,
      kind: address.kind,
      namespace: address.namespace,
      name: address.name,
      object,
      live: placement.live ?? false,
      isFollowed: sourced.isFollowed,
      facts: factsOf(object, context),
      locate: locatorOf(sourced),
    };
    if (previous) this.#index.delete(previous);
    this.#index.add(node);
    this.#emit(previous ? 'update' : 'add', node);
    return node;
  }

  /** Takes a node or `addressOf(object)`. Edges into the deleted object stay, and show it as missing. */
  delete(address: Address): boolean {
    const node = this.#index.find(address);
    if (!node) return false;
    this.#replaceExtraEdges(node, []);
    this.#index.delete(node);
    this.#emit('delete', node);
    const [successor] = [...this.#index.collisions(node)].sort(byIdPriority);
    if (successor && node.id === plainId(node)) this.#rename(successor, node.id);
    return true;
  }

  /** Replaces the edges that were derived from an object elsewhere. They go when the object does. */
  setExtraEdges(source: Address, edges: readonly ExtraEdge[]): void {
    const node = this.#index.find(source);
    if (node && this.#replaceExtraEdges(node, edges)) this.#emit('update', node);
  }

  /** Says what was read from a cluster. Without it, the objects are taken to be a set of files. */
  setCoverage(coverage: Coverage, cluster?: string): void {
    this.#coverage.set(cluster, coverage);
    this.#revision++;
  }

  coverage(cluster?: string): Coverage | undefined {
    return this.#coverage.get(cluster);
  }

  /** Calls the listener after each change to a node, until the returned function is called. */
  subscribe(listener: (change: GraphChange) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  outgoing(id: string): Edge[] {
    const node = this.node(id);
    const extra = this.#extraEdgesAt(id).filter(({ from }) => from === id);
    return distinct(node ? [...edgesFrom(this.#index, node), ...extra] : extra);
  }

  /** Also for the id of an object that is missing. */
  incoming(id: string): Edge[] {
    const address = this.node(id) ?? parseId(id);
    if (!address) return [];
    return distinct(
      [...edgesInto(this.#index, address), ...this.#extraEdgesAt(id)].filter(({ to }) => to === id),
    );
  }

  /** Every edge, sorted. Computed on each call: keep the result for as long as `revision` stays. */
  edges(): Edge[] {
    const extra = [...this.#extraBySource.values()].flat().map((edge) => this.#resolve(edge));
    return distinct([...this.nodes().flatMap((node) => edgesFrom(this.#index, node)), ...extra]);
  }

  extraEdgeTypes(): Set<string> {
    return new Set([...this.#extraBySource.values()].flat().map(({ type }) => type));
  }

  /**
   * When two objects would share an id, their API groups decide which gets it, so the order of adding them does not
   * matter.
   */
  #assignId(address: Address): string {
    const id = plainId(address);
    const existing = this.node(id);
    if (!existing || existing.group === address.group) return id;
    if (byIdPriority(existing, address) < 0) return qualifiedId(address);
    this.#rename(existing, qualifiedId(existing));
    return id;
  }

  #rename(node: GraphNode, id: string): void {
    const renamed = { ...node, id };
    this.#index.delete(node);
    this.#emit('delete', node);
    this.#index.add(renamed);
    this.#emit('add', renamed);
  }

  #emit(type: GraphChange['type'], node: GraphNode): void {
    const revision = ++this.#revision;
    for (const listener of this.#listeners) listener({ type, node, revision });
  }

  /** False if there were none before and are none now. */
  #replaceExtraEdges(source: GraphNode, given: readonly ExtraEdge[]): boolean {
    const key = qualifiedId(source);
    const { cluster } = source;
    const old = this.#extraBySource.get(key) ?? [];
    const edges = given.map(({ type, from, to }) => ({
      type,
      from: { ...from, cluster },
      to: { ...to, cluster },
    }));
    this.#indexEnds(old, 'delete');
    this.#indexEnds(edges, 'add');
    if (edges.length > 0) this.#extraBySource.set(key, edges);
    else this.#extraBySource.delete(key);
    return old.length + edges.length > 0;
  }

  #indexEnds(edges: readonly ExtraEdge[], action: 'add' | 'delete'): void {
    for (const edge of edges) {
      this.#extraByEnd[action](plainId(edge.from), edge);
      this.#extraByEnd[action](plainId(edge.to), edge);
    }
  }

  #extraEdgesAt(id: string): Edge[] {
    const address = this.#extraByEnd.size > 0 ? parseId(id) : undefined;
    return address ? [...this.#extraByEnd.get(plainId(address))].map((edge) => this.#resolve(edge)) : [];
  }

  #resolve({ type, from, to }: ExtraEdge): Edge {
    return { from: this.#index.idOf(from), to: this.#index.idOf(to), type, field: [] };
  }
}

/** Kubernetes' own groups come before those of add-ons. */
function byIdPriority(a: Address, b: Address): number {
  const isAddOn = ({ group = '' }: Address): number =>
    Number(group.includes('.') && !group.endsWith('.k8s.io'));
  return isAddOn(a) - isAddOn(b) || compareText(a.group ?? '', b.group ?? '');
}

/** A function of its own, so that the closure does not retain `sourced`, which may have a Secret's values. */
function locatorOf(sourced: SourcedObject): GraphNode['locate'] {
  const { locate } = sourced;
  if (locate) return (field = []) => locate(field);
  const { origin } = sourced;
  return () => origin;
}
