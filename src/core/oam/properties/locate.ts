import { isMap } from '../../objects/data.js';
import { describePath, type FieldPath, type Origin } from '../../objects/origin.js';
import type { Usage } from '../application/model.js';

/** Where a property was written, with its name in the origin. */
export function locateProperty(usage: Usage, path: FieldPath, part?: 'key' | 'value'): Origin {
  const origin = usage.locateProperty(path, part);
  return path.length > 0 ? { ...origin, property: describePath(path) } : origin;
}

/**
 * The property that a scalar of a rendered object most likely came from. Templates copy and rename freely,
 * so this goes by the value. Among equal values it prefers the path that ends most alike, then the property
 * whose neighbours match those in `parent`, the map that has the rendered value.
 */
export function locateValue(
  usage: Usage,
  path: FieldPath,
  value: unknown,
  parent?: unknown,
): Origin | undefined {
  const neighbours = isMap(parent) ? Object.values(parent).filter((item) => typeof item === 'string') : [];
  const isNeighbour = (item: unknown): boolean =>
    typeof item === 'string' && neighbours.some((text) => text.endsWith(item));
  let best: { path: FieldPath; score: number } | undefined;

  function visit(container: object, parentPath: FieldPath): void {
    const entries = Array.isArray(container) ? container.entries() : Object.entries(container);
    let sharedNeighbours: number | undefined;
    for (const [step, child] of entries) {
      const childPath = [...parentPath, step];
      if (typeof child === 'object' && child !== null) visit(child, childPath);
      if (child !== value) continue;
      sharedNeighbours ??= Object.values(container).filter(isNeighbour).length;
      const tieBreak = sharedNeighbours / (neighbours.length + 1);
      const score = sharedEnding(keysOf(childPath), keysOf(path)) + tieBreak;
      if (!best || score > best.score) best = { path: childPath, score };
    }
  }

  visit(usage.properties, []);
  return best && locateProperty(usage, best.path);
}

function keysOf(path: FieldPath): FieldPath {
  return path.filter((step) => typeof step === 'string');
}

function sharedEnding(first: FieldPath, second: FieldPath): number {
  let length = 0;
  while (length < first.length && first.at(-1 - length) === second.at(-1 - length)) length++;
  return length;
}
