import { type DataMap, getOwn, isMap, setOwn } from '../objects/data.js';
import { fieldSchema, type Schema } from './schema.js';

/** A copy of a custom resource as the API server validates it: with its defaults, and without stray nulls. */
export function withDefaults(value: unknown, schema: Schema | undefined): unknown {
  if (!schema) return value;
  const given = isAbsent(value, schema) ? (schema.default ?? value) : value;
  if (Array.isArray(given)) return given.map((item) => withDefaults(item, schema.items));
  if (!isMap(given)) return given;

  const result: DataMap = {};
  for (const key of new Set([...Object.keys(given), ...Object.keys(schema.properties ?? {})])) {
    const field = fieldSchema(schema, key);
    const defaulted = withDefaults(getOwn(given, key), field);
    if (!field || !isAbsent(defaulted, field)) setOwn(result, key, defaulted);
  }
  return result;
}

function isAbsent(value: unknown, { nullable }: Schema): boolean {
  return value === undefined || (value === null && !nullable);
}
