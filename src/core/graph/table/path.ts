import type { DataMap } from '../../objects/data.js';
import type { FieldPath } from '../../objects/origin.js';
import { matchesPattern } from '../patterns.js';

type Step =
  | { readonly take: 'keys'; readonly keys: readonly string[] }
  | { readonly take: 'pattern'; readonly pattern: string }
  | { readonly take: 'items' | 'descendants' };

/** A way through an object that may lead to many values, such as `containers|initContainers[].env[]`. */
export type Path = readonly Step[];

export interface Found<T = unknown> {
  readonly value: T;
  readonly at: FieldPath;
}

/** Undefined if the text is no path. */
export function parsePath(text: string): Path | undefined {
  const token = /(\[\])|\["([^"]+)"\]|(?:^|\.)([\w$*|-]+)/y;
  const steps: Step[] = [];
  while (token.lastIndex < text.length) {
    const [whole, items, quoted, word = ''] = token.exec(text) ?? [];
    if (whole === undefined) return undefined;
    if (items) steps.push({ take: 'items' });
    else if (quoted) steps.push({ take: 'keys', keys: quoted.split('|') });
    else if (word === '**') steps.push({ take: 'descendants' });
    else if (word.includes('*')) steps.push({ take: 'pattern', pattern: word });
    else steps.push({ take: 'keys', keys: word.split('|') });
  }
  return steps;
}

/** What stays the same throughout one walk. */
interface Walk {
  readonly path: Path;
  readonly start: FieldPath;
  readonly found: Found[];
}

/** The keys taken so far. Most walks find nothing, so they share this list and never pay for one of their own. */
const trail: (string | number)[] = [];

/** Adds every value that the path leads to. Null counts as absent, and so does data of another shape. */
export function walk(path: Path, value: unknown, start: FieldPath, found: Found[] = []): Found[] {
  follow({ path, start, found }, 0, value, 0);
  return found;
}

function follow(current: Walk, depth: number, value: unknown, taken: number): void {
  if (value === undefined || value === null) return;
  const step = current.path[depth];
  if (!step) {
    current.found.push({ value, at: current.start.concat(trail.slice(0, taken)) });
    return;
  }
  // `**` matches no key at all, or one more key and then `**` again.
  const repeats = step.take === 'descendants';
  if (repeats) follow(current, depth + 1, value, taken);
  if (typeof value !== 'object') return;
  const nextDepth = repeats ? depth : depth + 1;
  for (const key of keysFor(step, value)) {
    if (!Object.hasOwn(value, key)) continue;
    trail[taken] = key;
    follow(current, nextDepth, (value as DataMap)[key], taken + 1);
  }
}

function keysFor(step: Step, value: object): FieldPath {
  if (Array.isArray(value)) {
    return step.take === 'items' || step.take === 'descendants' ? value.map((_, index) => index) : [];
  }
  if (step.take === 'keys') return step.keys;
  const keys = step.take === 'items' ? [] : Object.keys(value);
  return step.take === 'pattern' ? keys.filter((key) => matchesPattern(step.pattern, key)) : keys;
}
