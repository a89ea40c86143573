import { readFileSync, statSync } from 'node:fs';
import { isMap, valueAt } from '../objects/data.js';
import { UserError } from '../objects/errors.js';
import type { SourcedObject } from '../objects/object.js';
import { originOf } from '../objects/object.js';
import type { FieldPath, Origin } from '../objects/origin.js';
import { decodeLoosely } from '../objects/text.js';
import { readDocuments, type YamlDocument } from '../objects/yaml/read.js';

/** A value that can tell where each of its fields was written. */
export interface Located<T = unknown> {
  readonly value: T;
  locate(path: FieldPath): Origin;
}

export function locatedObject(sourced: SourcedObject): Located {
  return { value: sourced.object, locate: (path) => originOf(sourced, path) };
}

export function partOf(whole: Located, path: FieldPath): Located {
  return { value: valueAt(whole.value, path), locate: (inner) => whole.locate([...path, ...inner]) };
}

export function itemsOf(whole: Located, path: FieldPath = []): Located[] {
  const list = valueAt(whole.value, path);
  return Array.isArray(list) ? list.map((_, index) => partOf(whole, [...path, index])) : [];
}

/** Gives nothing for text that does not parse, since the program that renders it will say why. */
export function documentsOrNone(text: string, file: string): YamlDocument[] {
  try {
    return readDocuments(text, file, 'kubectl', []);
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}

/** The text of a regular file. Gives none if it cannot be read, since the render will say why. */
export function textOrNone(path: string): string {
  try {
    return statSync(path).isFile() ? decodeLoosely(readFileSync(path)) : '';
  } catch {
    return '';
  }
}

/** The YAML documents inside a string, such as an inline patch. */
export function documentsInString(string: Located): Located[] {
  const text = typeof string.value === 'string' ? string.value : '';
  return documentsOrNone(text, '').map((document) => ({
    value: document.value,
    locate(path) {
      const start = string.locate([]);
      if (start.line === undefined || !text.trimEnd().includes('\n')) return start;
      return { ...start, line: start.line + (document.locate(path).line ?? 1) - 1, column: undefined };
    },
  }));
}

/** Every scalar in a value, with its path. */
export function* scalarsIn(value: unknown, path: FieldPath = []): Generator<[FieldPath, unknown]> {
  if (Array.isArray(value))
    for (const [index, item] of value.entries()) yield* scalarsIn(item, [...path, index]);
  else if (isMap(value))
    for (const [key, item] of Object.entries(value)) yield* scalarsIn(item, [...path, key]);
  else yield [path, value];
}

/** An object whose origin is worked out only when somebody asks for it. */
export function traced(object: SourcedObject['object'], locate: (path: FieldPath) => Origin): SourcedObject {
  let origin: Origin | undefined;
  return {
    object,
    locate,
    get origin() {
      origin ??= { ...locate([]), column: undefined };
      return origin;
    },
  };
}
