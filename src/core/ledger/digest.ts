import { type DataMap, isMap, setOwn } from '../objects/data.js';
import { sha256 } from '../objects/digest.js';
import { stringifyJson } from '../objects/json.js';

/** A short hash of JSON data that does not depend on the order of its keys. */
export function digestOf(data: unknown): string {
  return digestOfBytes(stringifyJson(data, withSortedKeys));
}

export function digestOfBytes(bytes: string | Uint8Array): string {
  return sha256(bytes).slice(0, 24);
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (!isMap(value)) return value;
  const sorted: DataMap = {};
  for (const key of Object.keys(value).sort()) setOwn(sorted, key, value[key]);
  return sorted;
}
