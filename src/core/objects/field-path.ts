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

export function isMetadataPath(text: string): boolean {
  return parseKubePath(text)[0] === 'metadata';
}

/** Whether `path` is `parent` itself, or leads to something inside it. */
export function isWithin(path: FieldPath, parent: FieldPath): boolean {
  return parent.every((step, index) => step === path[index]);
}
