import { ANY_KIND, POD, type Selection, type SelectorReference } from '../facts/types.js';
import type { Labels } from '../labels.js';
import { Multimap } from '../multimap.js';
import type { ReferenceTable } from '../table/table.js';
import type { GraphNode } from '../types.js';

const EVERY_NAMESPACE = '*';
/** The term that every node has. */
const EVERYTHING = '';

/**
 * Narrows the search in both directions: the nodes that a selector could match, and the selectors that
 * could match a node. A node is filed under each of its terms (`app`, `app=web`), and a selector under
 * the terms of its rarest requirement, one of which any match must have.
 */
export class LabelIndex {
  readonly #table: ReferenceTable;
  readonly #nodes = new Multimap<GraphNode>();
  readonly #selectors = new Multimap<SelectorReference>();
  readonly #filedUnder = new Map<SelectorReference, string[]>();

  constructor(table: ReferenceTable) {
    this.#table = table;
  }

  addNode(node: GraphNode): void {
    for (const key of this.#keysOfNode(node, node.namespace)) this.#nodes.add(key, node);
  }

  deleteNode(node: GraphNode): void {
    for (const key of this.#keysOfNode(node, node.namespace)) this.#nodes.delete(key, node);
  }

  addSelector(reference: SelectorReference): void {
    const { selection, holder } = reference;
    const keys = (selection.namespaces ?? [EVERY_NAMESPACE]).flatMap((namespace) => {
      const shelf = shelfOf(holder.cluster, namespace, selection.kind);
      return this.#rarestKeys(
        selection,
        shelf,
        (key) => this.#nodes.get(key).size + this.#selectors.get(key).size,
      );
    });
    for (const key of keys) this.#selectors.add(key, reference);
    this.#filedUnder.set(reference, keys);
  }

  deleteSelector(reference: SelectorReference): void {
    for (const key of this.#filedUnder.get(reference) ?? []) this.#selectors.delete(key, reference);
    this.#filedUnder.delete(reference);
  }

  /** Includes every node of the namespace that the selection matches. */
  *candidates(selection: Selection, cluster: string | undefined, namespace: string): Iterable<GraphNode> {
    const shelf = shelfOf(cluster, namespace, selection.kind);
    for (const key of this.#rarestKeys(selection, shelf, (each) => this.#nodes.get(each).size)) {
      yield* this.#nodes.get(key);
    }
  }

  /** Includes every selector that matches the node. */
  *selectorsNear(node: GraphNode): Iterable<SelectorReference> {
    for (const namespace of [node.namespace, EVERY_NAMESPACE]) {
      for (const key of this.#keysOfNode(node, namespace)) yield* this.#selectors.get(key);
    }
  }

  #keysOfNode(node: GraphNode, namespace: string): string[] {
    const keys = [shelfOf(node.cluster, namespace, ANY_KIND)];
    const file = (kind: string, labels: Labels | undefined): void => {
      const shelf = shelfOf(node.cluster, namespace, kind);
      keys.push(shelf + EVERYTHING);
      if (!labels || !this.#table.selectedKinds.has(kind)) return;
      for (const [key, value] of Object.entries(labels)) {
        keys.push(shelf + key, `${shelf}${key}=${typeof value === 'object' ? '' : value}`);
      }
    };
    if (node.facts.pods) file(POD, node.facts.pods.labels);
    if (node.kind !== POD) file(node.kind, node.object.metadata.labels);
    return keys;
  }

  #rarestKeys(selection: Selection, shelf: string, sizeOf: (key: string) => number): string[] {
    let rarest = [shelf + EVERYTHING];
    let least = Number.POSITIVE_INFINITY;
    if (!this.#table.selectedKinds.has(selection.kind)) return rarest;
    for (const { key, operator, values } of selection.labels) {
      if (this.#table.generatedLabels.has(key) || (operator !== 'In' && operator !== 'Exists')) continue;
      const keys =
        operator === 'In' ? [...new Set(values)].map((value) => `${shelf}${key}=${value}`) : [shelf + key];
      const size = keys.reduce((sum, each) => sum + sizeOf(each), 0);
      if (size < least) [rarest, least] = [keys, size];
    }
    return rarest;
  }
}

function shelfOf(cluster: string | undefined, namespace: string, kind: string): string {
  return `${cluster ?? ''}:${namespace}/${kind}/`;
}
