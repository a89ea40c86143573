/** Reads the schemas in templates/schemas, which scripts/generate-schemas.ts writes. */
import { readFileSync } from 'node:fs';
import { getOwn } from '../objects/data.js';
import { packagePath } from '../objects/package.js';
import type { Schema, VersionRange } from './schema.js';

export interface BuiltInKind extends VersionRange {
  readonly apiVersion: string;
  readonly kind: string;
  /** The name of its type. */
  readonly $ref: string;
}

export interface SchemaIndex {
  /** The minor versions of the oldest and the newest API server that the schemas were read from. */
  readonly oldest: number;
  readonly newest: number;
  /** Every kind that can be created, by `apiVersion/kind`. */
  readonly kinds: Readonly<Record<string, BuiltInKind>>;
}

let index: SchemaIndex | undefined;
const types = new Map<string, Schema>();

function read<T>(name: string): T {
  return JSON.parse(readFileSync(packagePath('templates', 'schemas', `${name}.json`), 'utf8'));
}

export function schemaIndex(): SchemaIndex {
  index ??= read<SchemaIndex>('index');
  return index;
}

export function builtInKind(apiVersion: string, kind: string): BuiltInKind | undefined {
  return getOwn(schemaIndex().kinds, `${apiVersion}/${kind}`);
}

/** The file that holds a type: `core.v1` for `core.v1.PodSpec`. */
export function fileOfType(name: string): string {
  return name.slice(0, name.lastIndexOf('.'));
}

/** Follows a reference to a built-in type. Its file is read the first time that one of its types is needed. */
export function resolveSchema(schema: Schema): Schema {
  if (schema.$ref === undefined) return schema;
  const known = types.get(schema.$ref);
  if (known) return known;
  const file = read<Record<string, Schema>>(fileOfType(schema.$ref));
  for (const [name, type] of Object.entries(file)) types.set(name, type);
  const type = file[schema.$ref];
  if (!type) throw new Error(`templates/schemas has no type ${schema.$ref}.`);
  return type;
}
