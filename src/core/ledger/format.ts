import type { HealthCheck } from '../health/report.js';
import type { KubeObject } from '../objects/object.js';
import type { ResourcePolicy } from '../objects/resource-policy.js';
import type { Address } from './address.js';
import type { ClusterIdentity } from './cluster-identity.js';

/** Everything in this file is stored in clusters. docs/ledger.md describes it; keep the two in step. */
export const LEDGER_FORMAT = 3;
export const LEDGER_SECRET_TYPE = 'keelson.dev/ledger';
export const LEDGER_LABEL = 'keelson.dev/ledger';

/** The one Secret that is ever updated. Writing it commits the parts that it names. */
export interface Head {
  format: number;
  /** Counts its writes. */
  generation: number;
  /** Oldest first. */
  revisions: Revision[];
  /** Present if a policy has set it. */
  revisionsKept?: number;
  inventory: BlobRef;
}

/** Compressed JSON, cut into Secrets that are named after its digest and never change. */
export interface BlobRef {
  /** Of the first head to name it. */
  generation: number;
  digest: string;
  parts: number;
  /** Of a snapshot. Absent for one of format 1, which may hold the values of other namespaces' Secrets. */
  format?: number;
}

/** `applied` means that every object was written, but nobody waited for it to become healthy. */
export type RevisionStatus =
  'running' | 'succeeded' | 'applied' | 'failed' | 'interrupted' | 'suspended' | 'removed';

export interface Revision {
  number: number;
  /** Of the latest attempt at it. */
  status: RevisionStatus;
  /** When the latest attempt began. */
  time: string;
  /** Of all that the sources asked for: the same sources give the same revision. */
  digest: string;
  /** Where the keys are that its digest is sealed with: beside each of its Secrets in another namespace. */
  keys?: Place[];
  objects: number;
  /** What it rolled back to, or why it failed or is suspended. */
  note?: string;
  /** The value of `--message`. */
  message?: string;
  /** The environment that the app was last shipped from, if one was ever named. */
  environment?: string;
  /** The git commit that the sources were at. */
  commit?: string;
  /** The images that `--image` set, by name. */
  images?: Record<string, string>;
  /** The number of the revision that it rolls back to. */
  restores?: number;
  /** The hooks that have finished, which a later attempt at this revision does not run again. */
  hooksDone?: string[];
  /** Present once all its objects have been applied. */
  snapshot?: BlobRef;
  /** It was shipped with `--no-wait`, and has never been seen healthy. */
  unverified?: true;
}

export interface Inventory {
  entries: Entry[];
  checks: HealthCheck[];
  suspension?: Suspension;
  /** Each is listed before it is created, and deleted once none of its revisions is kept. */
  copies?: ListedCopy[];
  /** Where the app has a key. Each is listed before it is created, and deleted once nothing is sealed with it. */
  keys?: Place[];
}

/** A namespace of a cluster. */
export interface Place {
  cluster: string;
  namespace: string;
}

/** A Secret that holds earlier values of a Secret in the same namespace, which is not the ledger's. */
export interface CopyRef extends Place {
  name: string;
}

export interface ListedCopy extends CopyRef {
  revisions: number[];
  /** Format 2 named it after a plain digest of the values, so it is to be replaced. */
  hasPlainName?: true;
}

/** An object that the app has, or may have: it is listed before it is created. */
export interface Entry {
  address: Address;
  /** Its place in the order of creation. Deletion goes the other way. */
  wave: number;
  /** Unknown from just before a creation until its result is recorded. */
  uid?: string;
  /** Digest of the object that was last applied, as its source had it. Sealed for a Secret in another namespace. */
  source?: string;
  /** What was last applied. It is removed before each write, and set again once the write has succeeded. */
  applied?: Applied;
  /** The part of its policy that is needed when no source is at hand. */
  policy?: Pick<ResourcePolicy, 'lifetime' | 'orphan' | 'orphanOnDown' | 'waitFor' | 'noWait'>;
  hook?: true;
  /** It was adopted from a Helm release, so the app counts as installed even if no revision has ended yet. */
  fromHelm?: true;
  /** A Job with `ttlSecondsAfterFinished`, which is not missing when it is gone. */
  removedWhenFinished?: true;
  /** The restart count that a workload must reach, since configuration that it reads may have been changed. */
  pendingRestart?: number;
  /** Which cluster the address's context led to. Absent for the home cluster. */
  clusterIdentity?: ClusterIdentity;
  /** No longer in the sources, but not deleted yet. */
  retired?: boolean;
}

export interface Applied {
  /** Digest of what was sent. Sealed as the entry's `source` is. */
  sent: string;
  /** Digest of the fields that Keelson then managed. */
  fields: string;
}

export interface Suspension {
  /** Whatever the script needs to go on. */
  state: unknown;
  /** What the run had shipped when it stopped. */
  shipped: BlobRef;
}

/** A revision as it was shipped: enough to ship it again with no source at hand. */
export interface Snapshot {
  waves: SnapshotItem[][];
  checks: HealthCheck[];
  /** What the requests of a workflow got, so that another run of the revision need not send them again. */
  responses?: [hash: string, results: Record<string, unknown>][];
}

export interface SnapshotItem {
  cluster: string;
  object: KubeObject;
  policy: ResourcePolicy;
  /** Where the object's `data` is kept, if not in the snapshot. */
  copy?: CopyRef;
}
