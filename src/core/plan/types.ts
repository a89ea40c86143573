import type { FieldChange } from '../diff/fields.js';
import type { Address } from '../ledger/address.js';
import type { Entry } from '../ledger/format.js';
import type { KeelsonError, Problem } from '../objects/errors.js';
import type { KubeObject } from '../objects/object.js';
import type { FieldPath } from '../objects/origin.js';
import type { LateResources } from '../workflow/late-resources.js';
import type { DesiredResource } from './desired.js';

export type Action = 'create' | 'update' | 'replace' | 'delete' | 'unchanged';

/** What the user has allowed beyond the safe default. Each is the flag of that name. */
export interface Consent {
  force?: boolean;
  adopt?: boolean;
  replace?: boolean;
  deleteData?: boolean;
  allowEmpty?: boolean;
  createNamespace?: boolean;
}

/** What is to be done about one wanted object. */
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
  readonly isAdopted?: boolean;
  /** Another app owns and writes it. This one only adds itself to its sharers. */
  readonly isGuest?: boolean;
}

/** What is to be done about a ledger entry that is no longer wanted. */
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
  readonly unreadable?: KeelsonError;
}

/** A plan is a value: making one writes nothing. */
export interface Plan {
  readonly operations: readonly Operation[];
  readonly removals: readonly Removal[];
  /** With an error among them, the plan is refused. */
  readonly findings: readonly Problem[];
  /** The app's namespace, if it is missing and no operation creates it. */
  readonly bareNamespace?: Address;
  /** Present if the run may apply more than `operations`: what waits for inputs. */
  readonly lateResources?: readonly LateResources[];
}
