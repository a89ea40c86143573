import { type Identity, idOf, keyOf } from '../objects/identity.js';
import type { KubeObject } from '../objects/object.js';
import { HOME_CLUSTER } from '../objects/resource.js';

/** Where an object is: all that it takes to read or delete it. */
export interface Address extends Identity {
  readonly cluster: string;
  readonly apiVersion: string;
}

export function addressKey(address: Identity & { cluster: string }): string {
  return `${address.cluster}:${keyOf(address)}`;
}

/** The object's id, after its cluster's name unless that is the home cluster. */
export function describeAddress(address: Address): string {
  return address.cluster === HOME_CLUSTER ? idOf(address) : `${address.cluster}:${idOf(address)}`;
}

export function isNamespace({ group, kind }: Identity): boolean {
  return group === '' && kind === 'Namespace';
}

export function isCrd({ group, kind }: Identity): boolean {
  return group === 'apiextensions.k8s.io' && kind === 'CustomResourceDefinition';
}

/** Whether deleting the object destroys what no source can bring back. */
export function holdsData(identity: Identity): boolean {
  const isVolume = identity.group === '' && /^PersistentVolume(Claim)?$/.test(identity.kind);
  return isVolume || isNamespace(identity) || isCrd(identity);
}

export function namespaceAddress(name: string, cluster: string = HOME_CLUSTER): Address {
  return { cluster, apiVersion: 'v1', group: '', kind: 'Namespace', namespace: '', name };
}

/** A cluster-scoped object that has nothing but its name. */
export function bareObject({ apiVersion, kind, name }: Address): KubeObject {
  return { apiVersion, kind, metadata: { name } };
}
