import type { SourcedObject } from './object.js';
import type { ResourcePolicy } from './resource-policy.js';

/** The cluster that the command was pointed at, which holds the ledger. Any other is a kubeconfig context. */
export const HOME_CLUSTER = 'local';

/** An object that a source wants in a cluster. */
export interface Resource {
  readonly source: SourcedObject;
  /** Default: the home cluster. */
  readonly cluster?: string;
  readonly policy?: ResourcePolicy;
}
