import { type DataMap, getOwn, isMap, setOwn } from '../../objects/data.js';
import { mergeKeyed } from '../content/keyed-list.js';
import { copyEntry, placeOf, withPlace } from '../places.js';

/** The lists that Kubernetes merges by key, among those that an override may set. Other lists are replaced. */
const MERGE_KEYS: Readonly<Record<string, string>> = {
  imagePullSecrets: 'name',
  hostAliases: 'ip',
  topologySpreadConstraints: 'topologyKey',
  resourceClaims: 'name',
  schedulingGates: 'name',
  volumeDevices: 'devicePath',
};

/** Applies a Kubernetes strategic merge patch. It changes neither argument, since several Pods can share a patch. */
export function strategicMerge(base: DataMap, patch: DataMap): DataMap {
  const merged = withPlace<DataMap>(placeOf(base) ?? placeOf(patch), {});
  if (patch.$patch !== 'replace') for (const key of Object.keys(base)) copyEntry(merged, base, key);
  for (const [key, change] of Object.entries(patch)) {
    if (key === '$patch') continue;
    const current = getOwn(merged, key);
    const mergeKey = getOwn(MERGE_KEYS, key);
    if (change === null || (isMap(change) && change.$patch === 'delete')) {
      delete merged[key];
    } else if (isMap(change)) {
      setOwn<unknown>(merged, key, strategicMerge(isMap(current) ? current : {}, change));
    } else if (mergeKey && isListOfMaps(change)) {
      merged[key] = mergeItems(current, change, mergeKey);
    } else {
      copyEntry(merged, patch, key);
    }
  }
  return merged;
}

function mergeItems(current: unknown, changes: DataMap[], key: string): DataMap[] {
  const replaces = changes.some((change) => change.$patch === 'replace');
  const deleted = new Set(
    changes.filter((change) => change.$patch === 'delete').map((change) => change[key]),
  );
  const base = isListOfMaps(current) && !replaces ? current.filter((item) => !deleted.has(item[key])) : [];
  const items = changes.filter((change) => change.$patch === undefined);
  if (base.length === 0) return items;
  return mergeKeyed(base, items, key, (item, change) => strategicMerge(item ?? {}, change));
}

function isListOfMaps(value: unknown): value is DataMap[] {
  return Array.isArray(value) && value.every(isMap);
}
