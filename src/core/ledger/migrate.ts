import type { Inventory, Snapshot } from './format.js';

/** Brings an inventory of any format to the current one. */
export function migrateInventory(inventory: Inventory): Inventory {
  return { ...inventory, entries: inventory.entries.map(withPolicy) };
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
