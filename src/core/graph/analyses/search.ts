import { byId } from '../ids.js';
import type { GraphNode } from '../types.js';

export type Named = Pick<GraphNode, 'id' | 'name' | 'kind' | 'namespace'>;

export type KindAliases = readonly (readonly [word: string, kind: string])[];

/** Whether the node at an index passes. */
type Test = (index: number) => boolean;

const FILTER = /^(kind|ns|namespace):(.*)$/;
/** Where a word is found, best first: the whole name, its start, elsewhere in it, or outside it. */
const RANKS = 4;

/**
 * An index for search as you type. All the text lies in one string, since visiting 50,000 scattered
 * objects at each key takes several times as long.
 */
export class SearchIndex<Node extends Named> {
  readonly #nodes: Node[] = [];
  /** For each node: its name, id and labels, in lower case and a line each. */
  #text = '';
  readonly #starts = [0];
  readonly #nameLengths: number[] = [];
  readonly #columns = { kind: new Column(), namespace: new Column() };
  readonly #aliases: ReadonlyMap<string, string>;

  /** `kindAliases` has the other words that `kind:` takes, such as `cm`. */
  constructor(kindAliases: KindAliases = []) {
    this.#aliases = new Map(kindAliases);
  }

  add(node: Node, labels?: Record<string, string> | null): void {
    const name = node.name.toLowerCase();
    const pairs = Object.entries(labels ?? {}).map(([key, value]) => `${key}=${value}`);
    this.#nodes.push(node);
    this.#text += [name, node.id, ...pairs, ''].join('\n').toLowerCase();
    this.#starts.push(this.#text.length);
    this.#nameLengths.push(name.length);
    this.#columns.kind.add(node.kind);
    this.#columns.namespace.add(node.namespace);
  }

  /**
   * The nodes that have every word of the query in their id or labels, whatever the case. `kind:` and
   * `ns:` (or `namespace:`) give the start of that part. Those whose names fit best come first, and
   * otherwise they keep the order in which they were added.
   */
  search(query: string): Node[] {
    return this.indexesOf(query).flatMap((index) => this.at(index) ?? []);
  }

  at(index: number): Node | undefined {
    return this.#nodes[index];
  }

  /** As `search`, for a caller that shows only a few matches and looks each up with `at`. */
  indexesOf(query: string): number[] {
    const terms = query.toLowerCase().split(/\s+/).filter(Boolean);
    const first = terms.find((term) => !FILTER.test(term)) ?? '';
    const tests = terms.filter((term) => term !== first).map((term) => this.#testFor(term));
    const ranks = Array.from({ length: RANKS }, (): number[] => []);
    let index = 0;
    let found = this.#text.indexOf(first);
    while (found >= 0 && found < this.#text.length) {
      while (this.#startOf(index + 1) <= found) index++;
      const rank = rankOf(found - this.#startOf(index), first.length, this.#nameLengths[index] ?? 0);
      if (passesAll(tests, index)) ranks[rank]?.push(index);
      found = this.#text.indexOf(first, this.#startOf(index + 1));
    }
    // Unlike `flat`, this copies whole lists at once.
    return ([] as number[]).concat(...ranks);
  }

  #startOf(index: number): number {
    return this.#starts[index] ?? this.#text.length;
  }

  #testFor(term: string): Test {
    const [, filter, start = ''] = FILTER.exec(term) ?? [];
    if (filter === 'kind')
      return this.#columns.kind.testFor(this.#aliases.get(start)?.toLowerCase() ?? start);
    if (filter !== undefined) return this.#columns.namespace.testFor(start);
    return (index) => this.#text.slice(this.#startOf(index), this.#startOf(index + 1)).includes(term);
  }
}

export function searchIndexOf(
  nodes: readonly GraphNode[],
  kindAliases?: KindAliases,
): SearchIndex<GraphNode> {
  const index = new SearchIndex<GraphNode>(kindAliases);
  for (const node of nodes.toSorted(byId)) index.add(node, node.object.metadata.labels);
  return index;
}

function passesAll(tests: readonly Test[], index: number): boolean {
  return tests.length === 0 || tests.every((passes) => passes(index));
}

function rankOf(position: number, wordLength: number, nameLength: number): number {
  if (position === 0) return wordLength === nameLength ? 0 : 1;
  return position < nameLength ? 2 : 3;
}

/** The kind or the namespace of each node. There are few values, so each is stored as a number. */
class Column {
  readonly #numbers = new Map<string, number>();
  readonly #ofNodes: number[] = [];

  add(value: string): void {
    const key = value.toLowerCase();
    const number = this.#numbers.get(key) ?? this.#numbers.size;
    this.#numbers.set(key, number);
    this.#ofNodes.push(number);
  }

  testFor(start: string): Test {
    // `kind:service` means Service alone, although ServiceAccount starts the same.
    const isWhole = this.#numbers.has(start);
    const fits = Array.from(this.#numbers.keys(), (value) =>
      isWhole ? value === start : value.startsWith(start),
    );
    return (index) => fits[this.#ofNodes[index] ?? 0] === true;
  }
}
