/** The findings that built-in kinds and custom resources share. */
import { describeType, isMap } from '../../../objects/data.js';
import { stringifyJson } from '../../../objects/json.js';
import { describePath } from '../../../objects/origin.js';
import { didYouMean, nearest } from '../../../objects/suggest.js';
import { shortList } from '../../../objects/wording.js';
import { resolveSchema } from '../../../openapi/built-in.js';
import { fieldSchema, type Schema } from '../../../openapi/schema.js';
import type { Severity } from '../../types.js';
import type { Field } from '../field.js';

/** Records that a part of the object could not be checked. */
export type NotChecked = (code: string, message: string) => void;

const TYPE_NAMES: Readonly<Record<string, string>> = {
  object: 'a map',
  array: 'a list',
  string: 'a string',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
};

export function isInteger(value: unknown): boolean {
  return typeof value === 'bigint' || Number.isInteger(value);
}

/** Reports a value that is not of the schema's type, and says whether it is. */
export function checkType(field: Field, schema: Schema): boolean {
  const { value } = field;
  const isEither = schema['x-kubernetes-int-or-string'];
  const { type } = schema;
  if (isEither ? hasType(value, 'string') || hasType(value, 'integer') : hasType(value, type)) return true;
  const expected = isEither ? 'a whole number or a string' : TYPE_NAMES[type ?? ''];
  const found = typeof value === 'number' && !isInteger(value) ? 'a fraction' : describeType(value);
  field.report('schema/type', `must be ${expected}, but is ${found}`, adviceOnType(field, type));
  return false;
}

function hasType(value: unknown, type: string | undefined): boolean {
  switch (type) {
    case 'object':
      return isMap(value);
    case 'array':
      return Array.isArray(value);
    case 'integer':
      return isInteger(value);
    case 'number':
      return typeof value === 'number' || typeof value === 'bigint';
    case 'string':
    case 'boolean':
      return typeof value === type;
    default:
      return true;
  }
}

function adviceOnType({ value, text }: Field, type: string | undefined): string | undefined {
  if (type === 'array') return 'Write it as a list, with "- " before each item.';
  if (type === 'string' && typeof value !== 'object') return 'Put the value in quotes.';
  const isQuoted = type === 'boolean' ? /^(true|false)$/.test(text) : /^-?\d+$/.test(text);
  return isQuoted && type !== 'object' ? 'Remove the quotes around the value.' : undefined;
}

export function reportEnum(field: Field, allowed: readonly unknown[], severity?: Severity): void {
  const names = allowed
    .map((each) => (typeof each === 'string' ? each : stringifyJson(each)))
    .filter(Boolean);
  const next = field.text === '' ? undefined : didYouMean(field.text, names);
  field.report('schema/enum', `must be one of ${shortList(names, 12)}`, next, severity);
}

/** Reports each of the fields that a map lacks, unless it is there under a misspelt name. */
export function reportMissing(map: Field, schema: Schema, missing: readonly string[]): void {
  const suspects = map.entries.map(({ name }) => name).filter((name) => !fieldSchema(schema, name));
  const refusesUnknown = schema.type === 'object' && !schema['x-kubernetes-preserve-unknown-fields'];
  for (const name of missing) {
    if (refusesUnknown && nearest(name, suspects)) continue;
    map.get(name).report('schema/required', 'is required', `Add ${name}.`);
  }
}

/** What was probably meant by a field that its map does not have. `root` is the schema of the whole object. */
export function adviceOnField(field: Field, root: Schema): string | undefined {
  const ancestors = schemasAbove(field, root);
  const typo = didYouMean(field.name, Object.keys(ancestors[0]?.schema.properties ?? {}));
  if (typo) return typo;
  // A field that is indented too little belongs below its map, and one that is indented too much, above.
  for (const place of ancestors.slice(0, 4)) {
    const home = findBelow(place, field.name);
    if (home === undefined) continue;
    return home === '' ? 'Move it to the top level.' : `Move it under ${home}.`;
  }
  return undefined;
}

interface Place {
  path: string;
  schema: Schema;
}

/** The maps around a field, from the inside out. */
function schemasAbove({ path }: Field, root: Schema): Place[] {
  const places: Place[] = [];
  let schema = resolveSchema(root);
  for (const [index, step] of path.entries()) {
    if (typeof step === 'string') places.unshift({ path: describePath(path.slice(0, index)), schema });
    schema = resolveSchema((typeof step === 'number' ? schema.items : fieldSchema(schema, step)) ?? {});
  }
  return places;
}

const SEARCH_DEPTH = 3;

/** The path of the nearest map at or below a place that has a field. */
function findBelow(start: Place, name: string): string | undefined {
  let level = [start];
  for (let depth = 0; depth <= SEARCH_DEPTH; depth++) {
    const home = level.find(({ schema }) => Object.hasOwn(schema.properties ?? {}, name));
    if (home) return home.path;
    level = level.flatMap(placesIn);
  }
  return undefined;
}

function placesIn({ path, schema }: Place): Place[] {
  return Object.entries(schema.properties ?? {})
    .filter(([key]) => key !== 'status')
    .map(([key, field]) => ({
      path: `${path}${path && '.'}${key}${field.items ? '[]' : ''}`,
      schema: resolveSchema(field.items ?? field),
    }));
}
