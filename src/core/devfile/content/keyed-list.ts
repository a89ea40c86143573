import type { DataMap } from '../../objects/data.js';

/**
 * Merges two lists by `key`, in the order of a Kubernetes strategic merge patch: the patch's items keep
 * their order, and an item only in the base goes before the first of them that it stood before.
 *
 *     A B C + X → X A B C      A B C + B X → A B X C      A B C + C A → B C A
 */
export function mergeKeyed(
  base: readonly DataMap[],
  patch: readonly DataMap[],
  key: string,
  mergeItem: (item: DataMap | undefined, change: DataMap) => DataMap,
): DataMap[] {
  // When two items have the same key, the later one wins, as with environment variables.
  const positions = new Map(base.map((item, position) => [item[key], position]));
  const patched = new Map<unknown, DataMap>();
  for (const change of patch) {
    const item = patched.get(change[key]) ?? base[positions.get(change[key]) ?? -1];
    patched.set(change[key], mergeItem(item, change));
  }

  const isUntouched = (item: DataMap, position: number): boolean =>
    !patched.has(item[key]) || positions.get(item[key]) !== position;
  const merged: DataMap[] = [];
  let next = 0;
  function takeBaseUpTo(end: number): void {
    for (; next < end; next++) {
      const item = base[next];
      if (item && isUntouched(item, next)) merged.push(item);
    }
  }
  for (const [name, item] of patched) {
    takeBaseUpTo(positions.get(name) ?? 0);
    merged.push(item);
  }
  takeBaseUpTo(base.length);
  return merged;
}
