import type { FieldChange } from '../diff/fields.js';
import type { Address } from '../ledger/address.js';
import type { ClusterIdentity } from '../ledger/cluster-identity.js';
import type { Entry } from '../ledger/format.js';
import type { Problem } from '../objects/errors.js';
import type { KubeObject } from '../objects/object.js';
import type { FieldPath } from '../objects/origin.js';
import type { LateResources } from '../workflow/late-resources.js';
import type { DesiredResource } from './desired.js';
import type { HelmRelease } from './helm-releases.js';
import type { Merge } from './merge.js';
import type { PlanStep } from './steps.js';

export type Action = 'create' | 'update' | 'replace' | 'delete' | 'unchanged';

/** What the user has allowed beyond the safe default. Each is the flag of that name. */
export interface Consent {
  force?: boolean;
  adopt?: boolean;
  replace?: boolean;
  deleteData?: boolean;
  allowEmpty?: boolean;
  createNamespace?: boolean;
  /** Plan for objects that Flux, Argo CD or Helm own. No flag sets this, and such a plan is never applied. */
  preview?: boolean;
}

/** What is to be done about one desired resource. */
export interface Operation {
  readonly desired: DesiredResource;
  readonly action: Exclude<Action, 'delete'>;
  readonly live?: KubeObject;
  /** What the server's dry run made of the desired resource, where it could judge. */
  readonly result?: KubeObject;
  /** Fields that are sent with their live values. */
  readonly keptLive: readonly FieldPath[];
  readonly fields: readonly FieldChange[];
  readonly note?: string;
  /** Present where server-side apply alone cannot make the update. */
  readonly merge?: Merge;
  /** Of a workload that restarts: the count that its Pod template gets. */
  readonly restartCount?: number;
  /** Of a ConfigMap or Secret: the workloads that restart because it changes. */
  readonly restartedReaders?: readonly { key: string; count: number }[];
  /** Of a StatefulSet: the Pods that hold up its rollout, and are deleted after the update. */
  readonly stuckPods?: readonly string[];
  /** Absent for the home cluster. */
  readonly clusterIdentity?: ClusterIdentity;
  readonly isAdopted?: boolean;
  /** The release that an adopted object is taken from. */
  readonly helmRelease?: HelmRelease;
  /** In a preview, the Flux, Argo CD or Helm object that owns it. */
  readonly shipper?: string;
  /** Another app owns and writes it. This one only adds itself to its sharers. */
  readonly isGuest?: boolean;
}

/** What is to be done about a ledger entry that is no longer desired. */
export interface Removal {
  readonly entry: Entry;
  readonly live?: KubeObject;
  /**
   * - `release`: the object stays, and the app lets go of it.
   * - `keep`: the object stays, and so does its entry.
   * - `forget`: the object is gone or somebody else's, so only the entry goes.
   */
  readonly action: 'delete' | 'release' | 'keep' | 'forget';
  readonly note?: string;
  /** Why nothing is known of the object. */
  readonly unreadable?: Problem;
}

/** A plan is a value: making one writes nothing. */
export interface Plan {
  readonly operations: readonly Operation[];
  readonly removals: readonly Removal[];
  readonly steps: readonly PlanStep[];
  /** All the hooks of the sources, whether or not a step of this plan runs them. */
  readonly hooks: readonly DesiredResource[];
  /** The changes that hooks make to ConfigMaps and Secrets before the other objects are applied. */
  readonly configurationHooks?: readonly Operation[];
  /** With an error among them, the plan is refused. */
  readonly findings: readonly Problem[];
  /** The app's namespace, if it is missing and no operation creates it. */
  readonly bareNamespace?: Address;
  /** The resources that wait for a workflow's inputs. If present, the run may apply more than `operations`. */
  readonly lateResources?: readonly LateResources[];
}
