import type { App } from './app.js';
import type { Head, Inventory, Revision, Snapshot } from './format.js';
import { distinctPlaces, placesOfSecrets } from './places.js';

/** Earlier formats stored every digest as it is. */
const FIRST_SEALED_FORMAT = 3;

/** Brings an inventory of any format to the current one. */
export function migrateInventory(inventory: Inventory, { format }: Head): Inventory {
  if (format >= FIRST_SEALED_FORMAT) return inventory;
  return {
    ...inventory,
    entries: inventory.entries.map(withPolicy),
    copies: inventory.copies?.map((copy) => ({ ...copy, hasPlainName: true })),
  };
}

/** Says which keys the revisions of an earlier format need, so that the next write seals their digests. */
export function migrateRevisions({ format, revisions }: Head, inventory: Inventory, app: App): Revision[] {
  if (format >= FIRST_SEALED_FORMAT) return revisions;
  const { entries, copies = [] } = inventory;
  const addresses = entries.map(({ address }) => address);
  const listed = placesOfSecrets(addresses, app);
  return revisions.map((revision) => {
    const copied = copies.filter((copy) => copy.revisions.includes(revision.number));
    const keys = distinctPlaces([...listed, ...copied]);
    return keys.length > 0 && revision.digest ? { ...revision, keys } : revision;
  });
}

/** A blob is never rewritten in place, so a head of the current format may still name a snapshot of an older one. */
export function migrateSnapshot(snapshot: Snapshot): Snapshot {
  return { ...snapshot, waves: snapshot.waves.map((wave) => wave.map(withPolicy)) };
}

/** Format 1 stored an object's policy as `handling`. */
function withPolicy<T extends { policy?: unknown }>(stored: T & { handling?: T['policy'] }): T {
  const { handling, ...rest } = stored;
  return handling ? ({ ...rest, policy: handling } as T) : stored;
}
