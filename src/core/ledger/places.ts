import { uniqueBy } from '../objects/collections.js';
import { HOME_CLUSTER } from '../objects/resource.js';
import type { Address } from './address.js';
import type { App } from './app.js';
import type { Place } from './format.js';

export function placeKey({ cluster, namespace }: Place): string {
  return `${cluster}:${namespace}`;
}

export function distinctPlaces(places: readonly Place[]): Place[] {
  return uniqueBy(places, placeKey).map(({ cluster, namespace }) => ({ cluster, namespace }));
}

/** Whether whoever can read the ledger can read the Secrets there too. */
export function isAtHome({ cluster, namespace }: Place, app: App): boolean {
  return cluster === HOME_CLUSTER && namespace === app.namespace;
}

/** The namespaces, other than the ledger's, of the Secrets among these objects. */
export function placesOfSecrets(addresses: readonly Address[], app: App): Place[] {
  const secrets = addresses.filter(({ group, kind }) => group === '' && kind === 'Secret');
  return distinctPlaces(secrets.filter((address) => !isAtHome(address, app)));
}
