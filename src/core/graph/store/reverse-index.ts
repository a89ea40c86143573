import { textOf } from '../../objects/data.js';
import { indexName } from '../facts/matchers.js';
import {
  ANY_KIND,
  EVERY_NAMESPACE,
  isNamed,
  type NamedReference,
  type SelectorReference,
} from '../facts/types.js';
import { plainId } from '../ids.js';
import type { Labels, Selector } from '../labels.js';
import { Multimap } from '../multimap.js';
import type { ReferenceTable } from '../table/table.js';
import type { Address, GraphNode } from '../types.js';
import { kindsOf, labelsAs } from './label-index.js';

/** For a selector with no requirement that can be indexed, which every node must try. */
const NO_TERM = '';

/**
 * References by their targets. A selector is indexed under the terms (`app`, `app=web`) of one of its
 * requirements, since any match must have one of them. The requirement with the fewest selectors is chosen,
 * so that a label which every selector shares does not make each node try them all.
 */
export class ReverseIndex {
  readonly #table: ReferenceTable;
  readonly #named = new Multimap<NamedReference>();
  readonly #selectors = new Multimap<SelectorReference>();
  readonly #indexedUnder = new Map<SelectorReference, string[]>();

  constructor(table: ReferenceTable, nodes: Iterable<GraphNode>) {
    this.#table = table;
    for (const node of nodes) this.update(node, 'add');
  }

  update(node: GraphNode, action: 'add' | 'delete'): void {
    for (const reference of node.facts.references) {
      if (isNamed(reference)) {
        this.#named[action](plainId(reference.target), reference);
        continue;
      }
      const keys = this.#indexedUnder.get(reference) ?? this.#keysFor(reference);
      for (const key of keys) this.#selectors[action](key, reference);
      if (action === 'add') this.#indexedUnder.set(reference, keys);
      else this.#indexedUnder.delete(reference);
    }
  }

  /** Includes those to objects of the same kind and name in other API groups. */
  referencesNaming(address: Address): ReadonlySet<NamedReference> {
    return this.#named.get(plainId(address));
  }

  /** Includes every selector that matches the node. */
  candidateSelectors(node: GraphNode, namespaceLabels: Labels): SelectorReference[] {
    const ofNamespace = termsOf(namespaceLabels).map(asNamespaceTerm);
    const keys = [...kindsOf(node), ANY_KIND].flatMap((kind) => {
      const terms = [NO_TERM, asNameTerm(indexName(node)), ...termsOf(labelsAs(kind, node)), ...ofNamespace];
      return [node.namespace, EVERY_NAMESPACE].flatMap((namespace) => {
        return terms.map((term) => keyOf(node.cluster, namespace, kind, term));
      });
    });
    return keys.flatMap((key) => [...this.#selectors.get(key)]);
  }

  #keysFor({ selection, referrer }: SelectorReference): string[] {
    const choices = [
      ...this.#choicesOfTerms(selection.labels),
      ...this.#choicesOfTerms(selection.namespaceLabels ?? []).map((terms) => terms.map(asNamespaceTerm)),
      ...(selection.indexNames ? [selection.indexNames.map(asNameTerm)] : []),
    ];
    return (selection.namespaces ?? [EVERY_NAMESPACE]).flatMap((namespace) => {
      const options = (choices.length > 0 ? choices : [[NO_TERM]]).map((terms) => {
        const keys = terms.map((term) => keyOf(referrer.cluster, namespace, selection.kind, term));
        return { keys, load: keys.reduce((sum, key) => sum + this.#selectors.get(key).size, 0) };
      });
      return options.reduce((best, option) => (option.load < best.load ? option : best)).keys;
    });
  }

  #choicesOfTerms(selector: Selector): string[][] {
    return this.#table.indexable(selector).map(({ key, operator, values }) => {
      return operator === 'Exists' ? [key] : values.map((value) => `${key}=${value}`);
    });
  }
}

function termsOf(labels: Labels): string[] {
  return Object.entries(labels).flatMap(([key, value]) => [key, `${key}=${textOf(value)}`]);
}

function asNameTerm(name: string): string {
  return `name ${name}`;
}

function asNamespaceTerm(term: string): string {
  return `namespace ${term}`;
}

function keyOf(cluster: string | undefined, namespace: string, kind: string, term: string): string {
  return `${cluster ?? ''}:${namespace}/${kind}/${term}`;
}
