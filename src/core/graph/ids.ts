import { idOf } from '../objects/identity.js';
import type { Address, GroupKind, NamespaceAddress } from './types.js';

/** The id without the API group. An object has this id unless an object of another group has taken it. */
export function plainId(address: Address): string {
  return address.cluster === undefined ? idOf(address) : `${address.cluster}:${idOf(address)}`;
}

export function qualifiedId({ cluster, namespace, kind, group, name }: Address): string {
  return plainId({ cluster, namespace, kind: `${kind}.${group || 'core'}`, name });
}

/** The parts of an id. A name may hold `/` and `:`; a cluster's name holds neither. */
export function parseId(id: string): Address | undefined {
  const parts = /^(?:([^:/]+):)?([^:/]*)\/([^./]+)(?:\.([^/]+))?\/(.+)$/s.exec(id);
  if (!parts) return undefined;
  const [, cluster, namespace = '', kind = '', group, name = ''] = parts;
  return { cluster, namespace, kind, name, group: group === 'core' ? '' : group };
}

/** `shop`, or `east:shop` in a graph of several clusters. */
export function placeName({ cluster, namespace }: NamespaceAddress): string {
  return cluster === undefined ? namespace : `${cluster}:${namespace}`;
}

export function isClusterScope(place: string): boolean {
  return place === '' || place.endsWith(':');
}

/** `Deployment.apps`, or `Secret` in the core group. */
export function parseKind(text: string): GroupKind {
  const dot = text.indexOf('.');
  return dot < 0 ? { kind: text, group: '' } : { kind: text.slice(0, dot), group: text.slice(dot + 1) };
}

export function kindKey({ group, kind }: GroupKind): string {
  return group === '' ? kind : `${kind}.${group}`;
}

/** By code unit, so that the order is the same in every locale. */
export function compareText(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

export function byId(a: { id: string }, b: { id: string }): number {
  return compareText(a.id, b.id);
}
