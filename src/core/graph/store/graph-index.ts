import { append } from '../../objects/data.js';
import {
  ANY_KIND,
  type Creation,
  EVERY_NAMESPACE,
  type GraphLookup,
  type NamedReference,
  POD,
  type Selection,
  type SelectorReference,
} from '../facts/types.js';
import { plainId, qualifiedId } from '../ids.js';
import { type Labels, matchesLabels, NAMESPACE_NAME_LABEL } from '../labels.js';
import { Multimap } from '../multimap.js';
import { ORDINAL, withOrdinal } from '../patterns.js';
import type { ReferenceTable } from '../table/table.js';
import type { Address, GraphNode, NamespaceAddress } from '../types.js';
import { LabelIndex, labelsAs, sizeOf } from './label-index.js';
import { ReverseIndex } from './reverse-index.js';

function placeKey({ cluster, namespace }: NamespaceAddress): string {
  return `${cluster ?? ''}:${namespace}`;
}

function sameGroup(a: Address, b: Address): boolean {
  return a.group === undefined || b.group === undefined || a.group === b.group;
}

/**
 * The nodes, and the look-ups that join them. Each entry depends on one node alone, and no edge is
 * stored, so a change never leaves anything stale.
 */
export class GraphIndex implements GraphLookup {
  readonly nodes = new Map<string, GraphNode>();
  readonly #table: ReferenceTable;
  readonly #byLabel = new LabelIndex();
  /** Built when first asked for: a check only follows references forwards. */
  #reverse?: ReverseIndex;
  /** By the plain id of the target. */
  readonly #creations = new Multimap<Creation>();
  /** By cluster and namespace. */
  readonly #creationsByPlace = new Multimap<Creation>();
  /** Those that a selector can match, by namespace and again under `EVERY_NAMESPACE`. */
  readonly #labelledCreations = new Multimap<Creation>();
  readonly #installers = new Multimap<GraphNode>();
  /** By plain id, the nodes that had to take a qualified one. */
  readonly #collisions = new Multimap<GraphNode>();
  /** By plain id with `#` for the ordinal. */
  readonly #numbered = new Multimap<GraphNode>();

  constructor(table: ReferenceTable) {
    this.#table = table;
  }

  add(node: GraphNode): void {
    this.nodes.set(node.id, node);
    this.#update(node, 'add');
  }

  delete(node: GraphNode): void {
    this.nodes.delete(node.id);
    this.#update(node, 'delete');
  }

  #update(node: GraphNode, action: 'add' | 'delete'): void {
    const { creations, installs } = node.facts;
    this.#byLabel.update(node, action);
    this.#reverse?.update(node, action);
    for (const creation of creations) {
      this.#creations[action](plainId(creation.target), creation);
      this.#creationsByPlace[action](placeKey(creation.target), creation);
      if (!creation.labels) continue;
      for (const namespace of [creation.target.namespace, EVERY_NAMESPACE]) {
        this.#labelledCreations[action](placeKey({ cluster: node.cluster, namespace }), creation);
      }
    }
    // A live installer has already created its objects. One from the sources may also create cluster-scoped objects.
    for (const namespace of installs && !node.live ? [installs.namespace, ''] : []) {
      this.#installers[action](placeKey({ cluster: node.cluster, namespace }), node);
    }
    if (node.id !== plainId(node)) this.#collisions[action](plainId(node), node);
    if (this.#table.numberedKinds.has(node.kind)) this.#numbered[action](withOrdinal(plainId(node)), node);
  }

  #reverseIndex(): ReverseIndex {
    this.#reverse ??= new ReverseIndex(this.#table, this.nodes.values());
    return this.#reverse;
  }

  find(address: Address): GraphNode | undefined {
    const node = this.nodes.get(plainId(address));
    return !node || sameGroup(node, address) ? node : this.nodes.get(qualifiedId(address));
  }

  /** The id of the object at an address, or the id that it would have. */
  idOf(address: Address): string {
    const node = this.nodes.get(plainId(address));
    if (!node) return plainId(address);
    return sameGroup(node, address) ? node.id : qualifiedId(address);
  }

  /** The nodes that have a qualified id because another node has the plain id of this address. */
  collisions(address: Address): ReadonlySet<GraphNode> {
    return this.#collisions.get(plainId(address));
  }

  /** The namespaces that hold an object, and '' if any object is cluster-scoped. */
  namespaces(cluster?: string): Iterable<string> {
    return this.#byLabel.namespaces(cluster).keys();
  }

  hasObjectsIn({ cluster, namespace }: NamespaceAddress): boolean {
    return this.#byLabel.namespaces(cluster).has(namespace);
  }

  /** The labels of the namespace that a node lies in, or is. */
  namespaceLabels(node: Address): Labels {
    const name = node.kind === 'Namespace' ? node.name : node.namespace;
    const namespace = this.find({ cluster: node.cluster, group: '', kind: 'Namespace', namespace: '', name });
    return { ...namespace?.object.metadata.labels, [NAMESPACE_NAME_LABEL]: name };
  }

  /** The references that name an object, whether or not it exists. */
  referencesTo(address: Address): NamedReference[] {
    const id = this.idOf(address);
    return [...this.#reverseIndex().referencesNaming(address)].filter(
      ({ target }) => this.idOf(target) === id,
    );
  }

  /** The selectors that match a node. */
  selectorsOf(node: GraphNode): SelectorReference[] {
    return this.#reverseIndex()
      .candidateSelectors(node, this.namespaceLabels(node))
      .filter(({ selection }) => this.#selects(selection, node));
  }

  /** Lazily, so that asking for one match does not cost all of them. */
  *matches(selection: Selection, cluster: string | undefined): Iterable<GraphNode> {
    const indexable = { ...selection, labels: this.#table.indexable(selection.labels) };
    const namespaces = selection.namespaces ?? this.#likelyNamespaces(indexable, cluster);
    for (const namespace of namespaces ?? [undefined]) {
      for (const nodes of this.#byLabel.candidates(indexable, cluster, namespace)) {
        for (const node of nodes) if (this.#selects(selection, node)) yield node;
      }
    }
  }

  /** The namespaces that may meet `namespaceLabels`, or undefined if one search across all is cheaper. */
  #likelyNamespaces(selection: Selection, cluster: string | undefined): readonly string[] | undefined {
    const required = this.#table.indexable(selection.namespaceLabels ?? []);
    const named = required.find(({ key, operator }) => key === NAMESPACE_NAME_LABEL && operator === 'In');
    if (named) return named.values;
    // A namespace has a name even if its object is not in the graph.
    const written = required.filter(({ key }) => key !== NAMESPACE_NAME_LABEL);
    if (written.length === 0) return undefined;
    const namespaces = this.#byLabel.candidates({ kind: 'Namespace', labels: written }, cluster, '');
    const everywhere = this.#byLabel.candidates(selection, cluster, undefined);
    if (sizeOf(namespaces) >= sizeOf(everywhere)) return undefined;
    return namespaces.flatMap((nodes) => Array.from(nodes, ({ name }) => name));
  }

  #selects(selection: Selection, node: GraphNode): boolean {
    const pods = selection.kind === POD ? node.facts.pods : undefined;
    const isOfKind = selection.kind === ANY_KIND || (selection.group ?? node.group) === node.group;
    if (!pods && !isOfKind) return false;
    const { namespaceLabels } = selection;
    if (namespaceLabels && !matchesLabels(namespaceLabels, this.namespaceLabels(node))) return false;
    const labels = labelsAs(selection.kind, node);
    return (
      matchesLabels(selection.labels, labels, pods?.generated) && (selection.accepts?.(node, this) ?? true)
    );
  }

  /** What will create the object at an address, or put keys into it. */
  creationsOf(address: Address): Creation[] {
    const id = plainId(address);
    const creations = [...this.#creations.get(id)];
    const numbered = this.#table.numberedKinds.has(address.kind) ? withOrdinal(id) : id;
    if (numbered !== id) append(creations, this.#creations.get(numbered));
    if (address.namespace !== '') {
      append(creations, this.#creations.get(plainId({ ...address, namespace: EVERY_NAMESPACE })));
    }
    return creations.filter(({ target }) => sameGroup(target, address));
  }

  /** The target of a creation. If its name or namespace is a pattern, the matching objects that exist. */
  createdBy({ target }: Creation): Address[] {
    if (target.namespace === EVERY_NAMESPACE) {
      return [...this.namespaces(target.cluster)].flatMap(
        (namespace) => this.find({ ...target, namespace }) ?? [],
      );
    }
    if (!target.name.endsWith(ORDINAL)) return [target];
    return [...this.#numbered.get(plainId(target))].filter((node) => sameGroup(node, target));
  }

  creationsIn(place: NamespaceAddress): ReadonlySet<Creation> {
    return this.#creationsByPlace.get(placeKey(place));
  }

  labelledCreationsIn(place: NamespaceAddress): ReadonlySet<Creation> {
    return this.#labelledCreations.get(placeKey(place));
  }

  /** The objects of the sources, such as HelmReleases, for which a controller will fill a namespace. */
  installersInto(place: NamespaceAddress): ReadonlySet<GraphNode> {
    return this.#installers.get(placeKey(place));
  }
}
