import { type DataMap, setOwn } from '../../../objects/data.js';
import { describePath } from '../../../objects/origin.js';

/** True of object literals, also those of another realm, as under Jest. */
export function isPlainMap(value: unknown): value is DataMap {
  if (typeof value !== 'object' || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null || prototype.constructor?.name === 'Object';
}

interface Cleaning {
  sortKeys: boolean;
  dropEmpty: boolean;
}

/** A copy without null and undefined fields. Throws for a value that has no form in a manifest. */
export function clean(value: unknown, cleaning: Cleaning, path: (string | number)[] = []): unknown {
  if (typeof value !== 'object' || value === null) return value ?? undefined;
  if (Array.isArray(value)) {
    if (cleaning.dropEmpty && value.length === 0) return undefined;
    return value.map((item, index) => cleanChild(item, index, cleaning, path));
  }
  if (!isPlainMap(value)) throw notPlain(value, path);

  const copy: DataMap = {};
  const keys = Object.keys(value);
  for (const key of cleaning.sortKeys ? keys.sort() : keys) {
    const cleaned = cleanChild(value[key], key, cleaning, path);
    if (cleaned !== undefined) setOwn<unknown>(copy, key, cleaned);
  }
  return cleaning.dropEmpty && Object.keys(copy).length === 0 ? undefined : copy;
}

/** One path array serves the whole walk, since only an error reads it. */
function cleanChild(
  child: unknown,
  key: string | number,
  cleaning: Cleaning,
  path: (string | number)[],
): unknown {
  path.push(key);
  const cleaned = clean(child, cleaning, path);
  path.pop();
  return cleaned;
}

const CONVERSIONS: ReadonlyMap<string, string> = new Map([
  ['Date', 'Call toISOString() on it.'],
  ['Size', 'Call asString() on it.'],
  ['Duration', 'Call toSeconds() or another of its conversions.'],
  ['Cron', 'Use its expressionString.'],
  ['Map', 'Pass it through Object.fromEntries().'],
  ['Set', 'Spread it into an array.'],
  ['Buffer', "Call toString('base64') on it."],
  ['Promise', 'Await it first.'],
]);

function notPlain(value: object, path: readonly (string | number)[]): Error {
  const type = value.constructor.name;
  const remedy = CONVERSIONS.get(type) ?? 'Give a plain object, or add a resolver that converts it.';
  return new Error(`can't render non-simple object of type '${type}' at ${describePath(path)}. ${remedy}`);
}
