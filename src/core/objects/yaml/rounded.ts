import type { Problem } from '../errors.js';
import { describePath, type FieldPath } from '../origin.js';
import type { YamlDocument } from './read.js';

/** Kubernetes holds a schema's bounds as floats, so it rounds them alike. */
const FLOAT_FIELDS = new Set(['minimum', 'maximum']);

/** Warns of each integer that Kubernetes would take whole, but that a JavaScript number cannot hold. */
export function roundedIntegers(document: YamlDocument): Problem[] {
  if (!document.hasLongNumber) return [];
  return unsafePaths(document.value, []).map((path) => ({
    severity: 'warning',
    code: 'yaml/rounded-integer',
    message: `${describePath(path)} is above 2^53, so its last digits may be lost.`,
    at: document.locate(path),
    next: 'Put it in quotes if the field allows a string.',
  }));
}

function unsafePaths(value: unknown, path: FieldPath): FieldPath[] {
  if (typeof value === 'number') return Math.abs(value) > Number.MAX_SAFE_INTEGER ? [path] : [];
  if (typeof value !== 'object' || value === null) return [];
  if (Array.isArray(value)) return value.flatMap((item, index) => unsafePaths(item, [...path, index]));
  return Object.entries(value).flatMap(([key, item]) => {
    return FLOAT_FIELDS.has(key) ? [] : unsafePaths(item, [...path, key]);
  });
}
