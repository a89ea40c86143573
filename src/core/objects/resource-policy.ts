import type { FieldPath } from './origin.js';

/** How one object is treated. Its annotations and OAM policies fill it in. With nothing set, the app owns the object outright. */
export interface ResourcePolicy {
  /** May take over an object that no app owns. */
  adopt?: boolean;
  /** Must exist already, and is never written or deleted. */
  readOnly?: boolean;
  /** Other apps may list it too. Only its owner writes it, and the last one to leave deletes it. */
  shared?: boolean;
  applyOnce?: ApplyOnce[];
  /** Default: `revision`. */
  lifetime?: Lifetime;
  /** When its lifetime ends, the app lets go of the object instead of deleting it. */
  orphan?: boolean;
  /** As `orphan`, but only for `down`: a revision that does not list the object still deletes it. */
  orphanOnDown?: boolean;
  /** An update replaces the whole object, and so removes the fields that others have added. */
  overwrite?: boolean;
  /** A change at or below one of these paths deletes the object and creates it again. */
  recreateOn?: FieldPath[];
  /** A change to an immutable field deletes the object and creates it again, without `--replace`. */
  recreate?: boolean;
  /** The type of a status condition. The object is healthy once that condition is true. */
  waitFor?: string;
  /** A run does not wait for the object to become healthy. */
  noWait?: boolean;
  /**
   * Whether a workload restarts when a ConfigMap or Secret that it reads changes. By default it does so only
   * where a running Pod would never see the change.
   */
  restart?: 'always' | 'never';
}

/** Fields that keep their live values once the object exists. */
export interface ApplyOnce {
  /** The empty path stands for the whole object. */
  path: FieldPath;
  /** `update`: when the source has changed. `drift`: when only the live object has. */
  when: 'always' | 'update' | 'drift';
}

/**
 * - `revision`: pruned by the first successful revision that does not list it.
 * - `app`: outlives revisions, until `down`.
 * - `forever`: outlives the app; `down` only takes the owner's labels off.
 */
type Lifetime = 'revision' | 'app' | 'forever';
