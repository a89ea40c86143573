import type { KubeObject } from '../objects/object.js';
import type { FieldPath } from '../objects/origin.js';
import { builtInKind, resolveSchema } from './built-in.js';
import type { CustomKinds } from './custom.js';
import { fieldSchema, type Schema } from './schema.js';

export interface ListKey {
  readonly field: string;
  /** What the API server takes when an item leaves the field out, such as `TCP` for a port's protocol. */
  readonly default?: unknown;
}

/**
 * The fields that tell apart the items of the list at `path` in an object. It gives undefined for a list
 * without keys and for a kind with no schema. Any number in the path stands for an item.
 */
export function listKeysAt(
  { apiVersion, kind }: Pick<KubeObject, 'apiVersion' | 'kind'>,
  path: FieldPath,
  customKinds?: CustomKinds,
): ListKey[] | undefined {
  let schema: Schema | undefined =
    builtInKind(apiVersion, kind) ?? customKinds?.find(apiVersion, kind)?.schema;
  for (const step of path) {
    if (!schema) return undefined;
    const parent = resolveSchema(schema);
    schema = typeof step === 'number' ? parent.items : fieldSchema(parent, step);
  }
  return schema && listKeysOf(schema);
}

function listKeysOf(list: Schema): ListKey[] | undefined {
  const item = resolveSchema(list.items ?? {});
  return list['x-kubernetes-list-map-keys']?.map((field) => {
    return { field, default: fieldSchema(item, field)?.default };
  });
}
