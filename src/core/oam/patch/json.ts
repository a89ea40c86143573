import jsonPatch, { type Operation } from 'fast-json-patch';
import { getOwn, isMap, setOwn } from '../../objects/data.js';
import { messageOf } from '../../objects/errors.js';

/** RFC 7396. */
export function applyMergePatch(base: unknown, patch: unknown): unknown {
  if (!isMap(patch)) return patch;
  const result = isMap(base) ? { ...base } : {};
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete result[key];
    else setOwn(result, key, applyMergePatch(getOwn(result, key), value));
  }
  return result;
}

/** RFC 6902. Gives the patched copy, or the first operation that fails. */
export function applyJsonPatch(
  base: unknown,
  operations: readonly unknown[],
): { data: unknown } | { index: number; reason: string } {
  let data = structuredClone(base);
  for (const [index, operation] of structuredClone(operations).entries()) {
    try {
      data = jsonPatch.applyOperation(data, operation as Operation, true).newDocument;
    } catch (error) {
      // The library's message goes on to print the whole object, or to advise programmers.
      const [reason = ''] = messageOf(error).split(/\n| for security reasons/);
      return { index, reason };
    }
  }
  return { data };
}
