import { isDeepStrictEqual } from 'node:util';
import { diffArrays } from 'diff';
import { type DataMap, getOwn, textOf } from '../objects/data.js';
import { stringifyJson } from '../objects/json.js';
import type { ListKey } from '../openapi/list-keys.js';

/** The indexes of one item in the two lists. An added or removed item has only one. */
interface Pair {
  before?: number;
  after?: number;
  /** Such as `name=web`, in a list that has keys. */
  key?: string;
}

interface Pairing {
  pairs: Pair[];
  /** The old and the new order of the items that both lists have, if it changed. */
  reordered?: { before: string[]; after: string[] };
}

/** Most lists that no schema describes are keyed by name. */
const BY_NAME: readonly ListKey[] = [{ field: 'name' }];

/** Aligning takes time quadratic in the number of edits. Past this many, items are paired by position. */
const MAX_EDITS = 500;

/** Says which item became which, so that an inserted item does not shift all that follow. */
export function pairItems(before: DataMap[], after: DataMap[], keys = BY_NAME): Pairing {
  const [oldKeys, newKeys] = [indexByKey(before, keys), indexByKey(after, keys)];
  if (!oldKeys || !newKeys) return { pairs: pairByContent(before, after) };

  const removed = [...oldKeys].filter(([key]) => !newKeys.has(key));
  const pairs = [
    ...removed.map(([key, index]) => ({ key, before: index })),
    ...[...newKeys].map(([key, index]) => ({ key, before: oldKeys.get(key), after: index })),
  ];
  const withoutField = (key: string): string => key.slice(key.indexOf('=') + 1);
  const order = {
    before: [...oldKeys.keys()].filter((key) => newKeys.has(key)).map(withoutField),
    after: [...newKeys.keys()].filter((key) => oldKeys.has(key)).map(withoutField),
  };
  return isDeepStrictEqual(order.before, order.after) ? { pairs } : { pairs, reordered: order };
}

/** Gives undefined if the keys do not tell all the items apart. */
function indexByKey(items: readonly DataMap[], keys: readonly ListKey[]): Map<string, number> | undefined {
  const indexes = new Map<string, number>();
  for (const [index, item] of items.entries()) {
    const key = keys
      .map(({ field, default: usual }) => ({ field, usual, value: getOwn(item, field) ?? usual }))
      .filter(({ value, usual }) => value !== usual)
      .map(({ field, value }) => `${field}=${textOf(value)}`)
      .join(',');
    if (key === '' || indexes.has(key)) return undefined;
    indexes.set(key, index);
  }
  return indexes;
}

/** Leaves out the items that are equal, and pairs what lies between them in order. */
function pairByContent(before: readonly DataMap[], after: readonly DataMap[]): Pair[] {
  const texts = (items: readonly DataMap[]): string[] => items.map((item) => stringifyJson(item));
  const runs = diffArrays(texts(before), texts(after), { maxEditLength: MAX_EDITS });
  if (!runs) return pairInOrder([...before.keys()], [...after.keys()]);

  const gaps: { removed: number[]; added: number[] }[] = [{ removed: [], added: [] }];
  let [oldIndex, newIndex] = [0, 0];
  for (const { added, removed, value } of runs) {
    const gap = gaps[gaps.length - 1];
    if (gap && removed) gap.removed = value.map((_, offset) => oldIndex + offset);
    else if (gap && added) gap.added = value.map((_, offset) => newIndex + offset);
    else gaps.push({ removed: [], added: [] });
    if (!added) oldIndex += value.length;
    if (!removed) newIndex += value.length;
  }
  return gaps.flatMap(({ removed, added }) => pairInOrder(removed, added));
}

function pairInOrder(before: readonly number[], after: readonly number[]): Pair[] {
  const length = Math.max(before.length, after.length);
  return Array.from({ length }, (_, index) => ({ before: before[index], after: after[index] }));
}
