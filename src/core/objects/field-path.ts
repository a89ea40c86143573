import type { FieldPath } from './origin.js';

const INDEX = /\[(\d+)\]/.source;
const KEY = /\["?([^\]"]*)"?\]/.source;
const FIELD = /([^.[]+)/.source;
const STEP = new RegExp(`${INDEX}|${KEY}|${FIELD}`, 'g');

/**
 * Reads a path as the API server and policies write one: `spec.containers[0].image`, `data[app.conf]`.
 * Unlike a CUE path, it may have keys without quotes, and no text is refused.
 */
export function parseKubePath(text: string): FieldPath {
  return Array.from(text.matchAll(STEP), ([, index, key, field = '']) => {
    return index === undefined ? (key ?? field) : Number(index);
  });
}
