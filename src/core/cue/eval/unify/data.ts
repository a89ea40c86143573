import { ANY_VALUE } from '../../types.js';
import { type Atom, isAtom } from '../../values/atoms.js';
import { Decimal } from '../../values/decimal.js';
import { invalid } from '../../values/fault.js';
import { type Key, keyOfName } from '../../values/keys.js';
import { KIND } from '../../values/kinds.js';
import type { Conjunct } from '../conjunct.js';
import { Vertex } from '../vertex.js';
import { addItems } from './lists.js';
import { addReference } from './references.js';
import { addAtom, requireKind } from './scalars.js';
import { addField, makeStruct } from './structs.js';

/** Data for one field, which may be hidden, or for one item of a list of any length. */
export class NestedData {
  constructor(
    readonly key: Key | number,
    readonly data: unknown,
  ) {}
}

/** Adds one level of data, so that a large input costs only as much as is read of it. */
export function addData(vertex: Vertex, data: unknown, conjunct: Conjunct): void {
  if (data === ANY_VALUE) return;
  if (typeof data === 'function') {
    addData(vertex, data(), conjunct);
  } else if (data instanceof NestedData) {
    addNested(vertex, data, conjunct);
  } else if (typeof data === 'number') {
    if (Number.isFinite(data)) addAtom(vertex, numberAtom(data), undefined);
    else vertex.fail(invalid(`${data} is not a number that CUE can hold`));
  } else if (isAtom(data) || data === undefined) {
    addAtom(vertex, data ?? null, undefined);
  } else if (data instanceof Vertex) {
    addReference(vertex, data, conjunct);
  } else if (Array.isArray(data)) {
    const items = data.map((item) => conjunct.below({ kind: 'data', data: item }));
    if (requireKind(vertex, KIND.list, undefined)) addItems(vertex, items, undefined);
  } else {
    addEntries(vertex, data instanceof Map ? data : Object.entries(data as object), conjunct);
  }
}

function addNested(vertex: Vertex, { key, data }: NestedData, conjunct: Conjunct): void {
  const inner = conjunct.below({ kind: 'data', data });
  if (typeof key === 'string') {
    makeStruct(vertex);
    addField(vertex, key, 'regular', inner);
  } else if (requireKind(vertex, KIND.list, undefined)) {
    const anything = conjunct.below({ kind: 'data', data: ANY_VALUE });
    addItems(vertex, [...Array.from({ length: key }, () => anything), inner], anything);
  }
}

function addEntries(vertex: Vertex, entries: Iterable<[unknown, unknown]>, conjunct: Conjunct): void {
  makeStruct(vertex);
  if (conjunct.marks.length > 0) vertex.struct?.braces.push(conjunct.marks);
  for (const [name, data] of entries) {
    if (data === undefined) continue;
    addField(vertex, keyOfName(String(name)), 'regular', conjunct.below({ kind: 'data', data }));
  }
}

function numberAtom(value: number): Atom {
  return Number.isInteger(value) ? BigInt(value) : Decimal.parse(String(value));
}
