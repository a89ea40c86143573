import { isMap } from '../../objects/data.js';
import { sha256 } from '../../objects/digest.js';
import { stringifyJson } from '../../objects/json.js';

const HASH_LENGTH = 10;

/**
 * KubeVela passes properties through Go's JSON, so a template that loops over a map sees it sorted as text.
 * A plain object would put keys such as "80" first, in numeric order.
 */
export function withSortedKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withSortedKeys);
  if (!isMap(value)) return value;
  const keys = Object.keys(value).sort();
  return new Map(keys.map((key) => [key, withSortedKeys(value[key])]));
}

export function contentHash(data: unknown): string {
  const json = stringifyJson(withSortedKeys(data), (_, part) =>
    part instanceof Map ? { map: [...part] } : part,
  );
  return sha256(json).slice(0, HASH_LENGTH);
}
