import { type DataMap, getOwn, isMap } from '../objects/data.js';
import type { Schema } from './schema.js';

type Reader = (value: unknown) => unknown;

const text: Reader = (value) => (typeof value === 'string' ? value : undefined);
const flag: Reader = (value) => (typeof value === 'boolean' ? value : undefined);
const number: Reader = (value) => (['number', 'bigint'].includes(typeof value) ? Number(value) : undefined);
const schema: Reader = (value) => (isMap(value) ? readSchema(value) : undefined);
const anything: Reader = (value) => value;

function listOf(read: Reader): Reader {
  return (value) => {
    const items = Array.isArray(value) ? value.map(read).filter((item) => item !== undefined) : [];
    return items.length > 0 ? items : undefined;
  };
}

function properties(value: unknown): unknown {
  if (!isMap(value)) return undefined;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, schema(field) ?? {}]));
}

function rule(value: unknown): unknown {
  if (!isMap(value) || typeof value.rule !== 'string') return undefined;
  return readFields(value, { rule: text, message: text, fieldPath: text, optionalOldSelf: flag });
}

const KEYWORDS: Readonly<Record<Exclude<keyof Schema, '$ref' | 'since' | 'until'>, Reader>> = {
  type: text,
  format: text,
  properties,
  additionalProperties: (value) => flag(value) ?? schema(value),
  items: schema,
  required: listOf(text),
  enum: listOf(anything),
  default: (value) => value ?? undefined,
  nullable: flag,
  pattern: text,
  minimum: number,
  maximum: number,
  exclusiveMinimum: flag,
  exclusiveMaximum: flag,
  multipleOf: number,
  minLength: number,
  maxLength: number,
  minItems: number,
  maxItems: number,
  minProperties: number,
  maxProperties: number,
  allOf: listOf(schema),
  anyOf: listOf(schema),
  oneOf: listOf(schema),
  not: schema,
  'x-kubernetes-int-or-string': flag,
  'x-kubernetes-preserve-unknown-fields': flag,
  'x-kubernetes-embedded-resource': flag,
  'x-kubernetes-list-type': text,
  'x-kubernetes-list-map-keys': listOf(text),
  'x-kubernetes-validations': listOf(rule),
};

function readFields(map: DataMap, readers: Readonly<Record<string, Reader>>): DataMap {
  const fields: DataMap = {};
  for (const key of Object.keys(map)) {
    const value = getOwn(readers, key)?.(map[key]);
    if (value !== undefined) fields[key] = value;
  }
  return fields;
}

/**
 * Reads a schema that a user wrote. A keyword of the wrong type is left out here, because it is the
 * definition's mistake and not that of the resources that are checked against it.
 */
export function readSchema(written: DataMap): Schema {
  return readFields(written, KEYWORDS);
}
