import { EVENT_ID, type Event, getScalarValue, SCALAR_STYLE } from 'js-yaml';
import type { FieldPath } from '../origin.js';
import type { Part } from './types.js';

/** Where a value and its key start in the text, and the same for what it contains. */
interface PositionNode {
  valueOffset: number;
  keyOffset?: number;
  children?: Map<string, PositionNode>;
}

/** Finds the line and column of any path in one document. Built only when a position is asked for. */
export class Positions {
  readonly #text: string;
  readonly #events: readonly Event[];
  readonly #anchors = new Map<string, PositionNode>();
  readonly #lineStarts: number[];
  readonly #root: PositionNode;
  #next = 1;

  constructor(text: string, events: readonly Event[]) {
    this.#text = text;
    this.#events = events;
    this.#lineStarts = [0, ...Array.from(text.matchAll(/\n/g), (match) => match.index + 1)];
    this.#root = this.#readNode();
  }

  /** Both counted from 0. A path that leaves the document gives the last step that is in it. */
  find(path: FieldPath, part: Part): { line: number; column: number } {
    let node = this.#root;
    for (const step of path) {
      const child = node.children?.get(String(step));
      if (!child) return this.#lineAndColumn(node.keyOffset ?? node.valueOffset);
      node = child;
    }
    const showKey = part === 'key' || node.children !== undefined || node.valueOffset < 0;
    return this.#lineAndColumn(showKey ? (node.keyOffset ?? node.valueOffset) : node.valueOffset);
  }

  #lineAndColumn(offset: number): { line: number; column: number } {
    let low = 0;
    let high = this.#lineStarts.length - 1;
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((this.#lineStarts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low, column: Math.max(0, offset - (this.#lineStarts[low] ?? 0)) };
  }

  #readNode(): PositionNode {
    const event = this.#events[this.#next++];
    if (!event || event.type === EVENT_ID.DOCUMENT || event.type === EVENT_ID.POP) return { valueOffset: 0 };
    const anchor = this.#text.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) {
      return { valueOffset: event.anchorStart - 1, children: this.#anchors.get(anchor)?.children };
    }
    const node: PositionNode = { valueOffset: startOf(event) };
    if (event.type === EVENT_ID.SEQUENCE) node.children = this.#readItems();
    if (event.type === EVENT_ID.MAPPING) node.children = this.#readPairs();
    if (anchor) this.#anchors.set(anchor, node);
    return node;
  }

  #readItems(): Map<string, PositionNode> {
    const items = new Map<string, PositionNode>();
    while (!this.#atEnd()) items.set(String(items.size), this.#readNode());
    return items;
  }

  #readPairs(): Map<string, PositionNode> {
    const pairs = new Map<string, PositionNode>();
    while (!this.#atEnd()) {
      const keyEvent = this.#events[this.#next];
      const key = keyEvent?.type === EVENT_ID.SCALAR ? getScalarValue(this.#text, keyEvent) : '';
      const keyOffset = this.#readNode().valueOffset;
      const mergesList = this.#events[this.#next]?.type === EVENT_ID.SEQUENCE;
      const value = this.#readNode();
      if (key === '<<') inherit(pairs, mergesList ? [...(value.children?.values() ?? [])] : [value]);
      else pairs.set(key, { ...value, keyOffset });
    }
    return pairs;
  }

  #atEnd(): boolean {
    if (this.#events[this.#next]?.type !== EVENT_ID.POP) return false;
    this.#next++;
    return true;
  }
}

function inherit(pairs: Map<string, PositionNode>, merged: readonly PositionNode[]): void {
  for (const source of merged) {
    for (const [key, node] of source.children ?? []) if (!pairs.has(key)) pairs.set(key, node);
  }
}

/** The offset of a node's first character; negative for an empty value. */
export function startOf(event: Event | undefined): number {
  if (event?.type === EVENT_ID.MAPPING || event?.type === EVENT_ID.SEQUENCE) return event.start;
  if (event?.type !== EVENT_ID.SCALAR) return -1;
  const quoted = event.style === SCALAR_STYLE.SINGLE_QUOTED || event.style === SCALAR_STYLE.DOUBLE_QUOTED;
  return quoted ? event.valueStart - 1 : event.valueStart;
}
