import type { FieldPath } from './origin.js';

/** A parsed map whose values have not been checked yet. */
export type DataMap = Record<string, unknown>;

export function isMap(value: unknown): value is DataMap {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Reads a key from user input, ignoring inherited properties such as `constructor`. */
export function getOwn<T>(map: Readonly<Record<string, T>>, key: string): T | undefined {
  return Object.hasOwn(map, key) ? map[key] : undefined;
}

/** Writes a key from user input, treating `__proto__` as an ordinary key. */
export function setOwn<T>(map: Record<string, T>, key: string, value: T): void {
  if (key === '__proto__') {
    Object.defineProperty(map, key, { value, writable: true, enumerable: true, configurable: true });
  } else {
    map[key] = value;
  }
}

/** The value at a path, or undefined if the data has no such path. */
export function valueAt(root: unknown, path: FieldPath): unknown {
  let value = root;
  for (const step of path) {
    if (Array.isArray(value) && typeof step === 'number') value = value[step];
    else if (isMap(value)) value = getOwn(value, String(step));
    else return undefined;
  }
  return value;
}

export function stringAt(root: unknown, path: FieldPath): string | undefined {
  const value = valueAt(root, path);
  return typeof value === 'string' ? value : undefined;
}

export function listAt(root: unknown, path: FieldPath): readonly unknown[] {
  const value = valueAt(root, path);
  return Array.isArray(value) ? value : [];
}

/** Converts a scalar to text. Null gives "", as in the API server. So does a map or list, where `String` may throw. */
export function textOf(value: unknown): string {
  return typeof value === 'object' ? '' : String(value);
}

/** As `list.push(...items)`, which overflows the stack past some 100,000 items. */
export function append<T>(list: T[], items: Iterable<T>): void {
  for (const item of items) list.push(item);
}

/** Names a value's type, for "expected X, but found Y" messages. */
export function describeType(value: unknown): string {
  if (value === null || value === undefined) return 'nothing';
  if (Array.isArray(value)) return 'a list';
  if (typeof value === 'bigint') return 'a number';
  return isMap(value) ? 'a map' : `a ${typeof value}`;
}
