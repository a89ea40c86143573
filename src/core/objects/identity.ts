import { groupOf, type KubeObject, nameOf } from './object.js';
import type { Scopes } from './scope.js';

/** What tells one object from another in a cluster. The API version does not. */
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

/** A map key that, unlike the id, keeps two groups' kinds of one name apart. */
export function keyOf({ group, namespace, kind, name }: Identity): string {
  return `${namespace}/${kind}.${group}/${name}`;
}
