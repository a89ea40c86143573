import { isMap, setOwn } from '../../objects/data.js';
import type { FieldPath } from '../../objects/origin.js';
import { matchesPattern, ORDINAL } from '../patterns.js';
import { type Found, type Path, parsePath, walk } from './path.js';

/** A place in the object that a rule is applied to. */
export interface Place {
  readonly root: unknown;
  readonly value: unknown;
  readonly at: FieldPath;
}

export function rootOf(object: unknown): Place {
  return { root: object, value: object, at: [] };
}

type Source =
  | { readonly from: 'root'; readonly path: Path }
  | { readonly from: 'here'; readonly path: Path }
  | { readonly from: 'text'; readonly text: string }
  | { readonly from: 'template'; readonly parts: readonly Source[] };

/** Where a rule takes a value from. Of several sources, the first that has a value gives it. */
export type Value = readonly Source[];

/** Holds when a field has a value that matches one of the patterns. */
export interface Condition {
  readonly field: Value;
  readonly patterns: readonly string[];
}

/** `.name` is a field here, `$.spec.name` a field of the object, and other text may hold `{.name}`. */
export function parseSource(text: string): Source | undefined {
  if (/^(\.|\$\.)/.test(text)) {
    const path = parsePath(text.replace(/^\$?\./, ''));
    return path && { from: text.startsWith('$') ? 'root' : 'here', path };
  }
  if (!text.includes('{')) return { from: 'text', text };
  // With a group in the pattern, the fields come at the odd indexes.
  const parts = text.split(/\{([$.][^{}]*)\}/).map((part, index): Source | undefined => {
    if (index % 2 === 1) return parseSource(part);
    return part.includes('{') ? undefined : { from: 'text', text: part };
  });
  return parts.every((part) => part !== undefined) ? { from: 'template', parts } : undefined;
}

/** The text of a value that does not depend on the object. */
export function constantOf(value: Value | undefined): string | undefined {
  const source = value?.[0];
  return source?.from === 'text' ? source.text : undefined;
}

export function endsInOrdinal(value: Value = []): boolean {
  return value.some((source) => {
    const last = source.from === 'template' ? source.parts.at(-1) : source;
    return last?.from === 'text' && last.text.endsWith(ORDINAL);
  });
}

function read(source: Source, place: Place, found: Found[] = []): Found[] {
  if (source.from === 'here') return walk(source.path, place.value, place.at, found);
  if (source.from === 'root') return walk(source.path, place.root, [], found);
  const text = source.from === 'text' ? source.text : filledIn(source.parts, place);
  if (text !== undefined) found.push({ value: text, at: place.at });
  return found;
}

function filledIn(parts: readonly Source[], place: Place): string | undefined {
  const values = parts.map((part) => read(part, place)[0]?.value);
  return values.every(isScalar) ? values.join('') : undefined;
}

function isScalar(value: unknown): boolean {
  return value !== undefined && typeof value !== 'object';
}

/** Every value of every source. */
export function allValues(value: Value | undefined, place: Place): Found[] {
  const all: Found[] = [];
  for (const source of value ?? []) read(source, place, all);
  return all;
}

/**
 * The first value that is text. As in Kubernetes, an empty text counts as absent, except as the name of the core API
 * group.
 */
export function firstText(
  value: Value | undefined,
  place: Place,
  mayBeEmpty = false,
): Found<string> | undefined {
  if (value === undefined) return undefined;
  for (const source of value) {
    for (const found of read(source, place)) {
      const isText = typeof found.value === 'string' && (mayBeEmpty || found.value !== '');
      if (isText) return found as Found<string>;
      if (typeof found.value === 'number' || typeof found.value === 'bigint')
        return { value: String(found.value), at: found.at };
    }
  }
  return undefined;
}

/** Every name: a text stands for itself, and a map for its keys. */
export function namesOf(value: Value | undefined, place: Place): Found<string>[] {
  const names: Found<string>[] = [];
  for (const { value: found, at } of allValues(value, place)) {
    if (isMap(found)) for (const key of Object.keys(found)) names.push({ value: key, at: [...at, key] });
    else if (isScalar(found) && found !== '') names.push({ value: String(found), at });
  }
  return names;
}

/** As `namesOf`, without the fields. */
export function nameList(value: Value | undefined, place: Place): string[] {
  return namesOf(value, place).map((found) => found.value);
}

/** The texts of a map of values, without those that have none. */
export function textsOf(values: Readonly<Record<string, Value>>, place: Place): Record<string, string> {
  const texts: Record<string, string> = {};
  for (const [key, value] of Object.entries(values)) {
    const text = firstText(value, place);
    if (text) setOwn(texts, key, text.value);
  }
  return texts;
}

/** Whether a source has a value other than false or an empty list. */
export function isSet(value: Value | undefined, place: Place): boolean {
  return allValues(value, place).some(({ value: found }) => {
    return Array.isArray(found) ? found.length > 0 : found !== false && found !== 'false';
  });
}

export function meets({ field, patterns }: Condition, place: Place): boolean {
  return allValues(field, place).some(({ value }) => {
    const text = isScalar(value) ? String(value) : '';
    return patterns.some((pattern) => matchesPattern(pattern, text));
  });
}
