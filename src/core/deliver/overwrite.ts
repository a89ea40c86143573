import type { WriteOptions } from '../cluster/types.js';
import type { KubeObject } from '../objects/object.js';
import type { ObjectAccess } from './live.js';
import { SHARED_BY } from './sharing.js';

/** Not `keelson`, so that the fields it is credited with can be told from those that were applied. */
const OVERWRITER = 'keelson-overwrite';

/** Puts an object in place of the live one. Of what others have added, only what guards its deletion stays. */
export function overwrite(
  cluster: ObjectAccess,
  object: KubeObject,
  live: KubeObject,
  options: WriteOptions = {},
): Promise<KubeObject> {
  const { resourceVersion, finalizers, annotations } = live.metadata;
  const sharers = annotations?.[SHARED_BY];
  const metadata = {
    finalizers,
    ...object.metadata,
    annotations: { ...object.metadata.annotations, ...(sharers ? { [SHARED_BY]: sharers } : {}) },
    resourceVersion,
  };
  return cluster.update({ ...object, metadata }, { ...options, fieldManager: OVERWRITER });
}
