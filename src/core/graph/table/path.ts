import { type DataMap, isMap } from '../../objects/data.js';
import type { FieldPath } from '../../objects/origin.js';
import { matchesPattern } from '../patterns.js';

type Step =
  | { readonly take: 'keys'; readonly keys: readonly string[] }
  | { readonly take: 'pattern'; readonly pattern: string }
  | { readonly take: 'items' | 'descendants' };

/** A way through an object that may lead to many values, such as `containers|initContainers[].env[]`. */
export type Path = readonly Step[];

/** The path that `visit` receives changes as the walk goes on: copy it to keep it. */
type Visit = (value: unknown, at: FieldPath) => void;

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

/** Visits every value that the path leads to. Null counts as absent, and so does data of another shape. */
export function walk(path: Path, value: unknown, start: FieldPath, visit: Visit): void {
  follow(path, 0, value, start.slice(), visit);
}

/** False if a walk is sure to find nothing, as it is for most rules in most objects. Much cheaper than one. */
export function mayLeadAnywhere(path: Path, value: unknown): boolean {
  const first = path[0];
  if (first?.take !== 'keys') return true;
  if (!isMap(value)) return false;
  for (const key of first.keys) if (value[key] !== undefined) return true;
  return false;
}

function follow(path: Path, depth: number, value: unknown, at: (string | number)[], visit: Visit): void {
  if (value === undefined || value === null) return;
  const step = path[depth];
  if (step === undefined) {
    visit(value, at);
    return;
  }
  const staysOnStep = step.take === 'descendants';
  if (staysOnStep) follow(path, depth + 1, value, at, visit);
  if (typeof value !== 'object') return;
  for (const key of keysFor(step, value)) {
    const child = (value as DataMap)[key];
    if (child === undefined || !Object.hasOwn(value, key)) continue;
    at.push(key);
    follow(path, staysOnStep ? depth : depth + 1, child, at, visit);
    at.pop();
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
