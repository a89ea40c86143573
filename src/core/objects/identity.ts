import { groupOf, type KubeObject, nameOf } from './object.js';
import type { Scopes } from './scope.js';

/** The fields that identify an object in a cluster. The API version is not one of them. */
export interface Identity {
  readonly group: string;
  readonly kind: string;
  /** Empty for a cluster-scoped kind. */
  readonly namespace: string;
  readonly name: string;
}

export function identityOf(object: KubeObject, scopes: Scopes, defaultNamespace?: string): Identity {
  return {
    group: groupOf(object.apiVersion),
    kind: object.kind,
    namespace: scopes.namespaceOf(object, defaultNamespace),
    name: nameOf(object),
  };
}

/** The id that users see and type: `namespace/Kind/name`, or `/Kind/name` when cluster-scoped. */
export function idOf({ namespace, kind, name }: Omit<Identity, 'group'>): string {
  return `${namespace}/${kind}/${name}`;
}

/** A key for maps. Unlike the id, it distinguishes kinds of the same name in different API groups. */
export function keyOf({ group, namespace, kind, name }: Identity): string {
  return `${namespace}/${kind}.${group}/${name}`;
}
