import { hasReason } from '../cluster/errors.js';
import type { ObjectRef, WriteOptions } from '../cluster/types.js';
import type { Cluster } from '../cluster/writer.js';
import type { KubeObject } from '../objects/object.js';
import { UPDATE_MANAGER } from './managed-fields.js';
import { hasRepeatedKeys } from './normalize.js';
import { SHARED_BY } from './sharing.js';

const CONFLICT_ATTEMPTS = 10;

/** What it takes to change single objects. */
export type ObjectAccess = Pick<Cluster, 'get' | 'apply' | 'create' | 'update' | 'patch' | 'delete'>;

/**
 * Gives `write` the object as it was last seen, undefined if absent. If the write meets a conflict, because
 * somebody else wrote in between, reads the object and tries again.
 */
export async function retryOnConflict<T>(
  cluster: ObjectAccess,
  ref: ObjectRef,
  seen: KubeObject | undefined,
  write: (live: KubeObject | undefined) => Promise<T>,
): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await write(attempt === 1 ? seen : await cluster.get(ref));
    } catch (error) {
      if (!hasReason(error, 'Conflict', 'AlreadyExists') || attempt === CONFLICT_ATTEMPTS) throw error;
    }
  }
}

/** As `retryOnConflict`, for an object that has yet to be read. Undefined if it is gone. */
export async function withLatest(
  cluster: ObjectAccess,
  ref: ObjectRef,
  write: (live: KubeObject) => Promise<KubeObject>,
): Promise<KubeObject | undefined> {
  return retryOnConflict(cluster, ref, await cluster.get(ref), async (live) => live && write(live));
}

/** No object has this version, and the server ignores it in one that it creates. */
const NO_VERSION = '1';

/** Adds a precondition, so that the apply conflicts unless the live object is still `seen`, or is still absent. */
export function basedOn(object: KubeObject, seen: KubeObject | undefined): KubeObject {
  const resourceVersion = seen?.metadata.resourceVersion ?? NO_VERSION;
  return { ...object, metadata: { ...object.metadata, resourceVersion } };
}

/** The options of a write that takes the place of server-side apply. */
export const AS_UPDATE = { fieldManager: UPDATE_MANAGER, strict: true } as const;

/** Fails with `Conflict` or `AlreadyExists` if the object is there. */
export function createObject(
  cluster: ObjectAccess,
  object: KubeObject,
  options: WriteOptions = {},
): Promise<KubeObject> {
  if (hasRepeatedKeys(object)) return cluster.create(object, { ...options, ...AS_UPDATE });
  return cluster.apply(basedOn(object, undefined), { ...options, force: true });
}

/** Replaces the live object. Of the fields that others have added, it keeps only those that guard its deletion. */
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
  return cluster.update({ ...object, metadata }, { ...options, fieldManager: UPDATE_MANAGER });
}
