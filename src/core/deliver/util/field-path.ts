import type { FieldPath } from '../../objects/origin.js';

/** Reads a path as the API server and policies write one: `spec.containers[0].image`, `data[app.conf]`. */
export function parseFieldPath(text: string): FieldPath {
  return Array.from(text.matchAll(/\[(\d+)\]|\["?([^\]"]*)"?\]|([^.[]+)/g), ([, index, key, field]) => {
    return index === undefined ? (key ?? field ?? '') : Number(index);
  });
}
