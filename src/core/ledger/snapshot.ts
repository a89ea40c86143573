import { append } from '../objects/data.js';
import type { SourcedObject } from '../objects/object.js';
import type { Resource } from '../objects/resource.js';
import type { Snapshot } from './format.js';

/** A snapshot's objects. Each wave waits for the one before, which keeps the order that the sources had asked for. */
export function resourcesOf({ waves }: Snapshot): Resource[] {
  const objects: Resource[] = [];
  let previous: SourcedObject[] = [];
  for (const wave of waves.filter(({ length }) => length > 0)) {
    const after = [previous];
    const resources = wave.map(({ object, cluster, policy }) => ({
      source: { object, origin: {}, after },
      cluster,
      policy,
    }));
    append(objects, resources);
    previous = resources.map(({ source }) => source);
  }
  return objects;
}
