import type { ObjectChange } from '../../diff/objects.js';
import type { GraphNode } from '../../graph/types.js';
import type { FieldPath } from '../../objects/origin.js';
import type { Comparison } from '../types.js';

/** One changed object. `before` is absent for a new one, and `after` for a deleted one. */
export interface ChangedNode {
  readonly change: ObjectChange;
  /** Such as `Deployment.apps`. */
  readonly kind: string;
  readonly before?: GraphNode;
  readonly after?: GraphNode;
}

export interface DangerReport {
  code: keyof typeof DANGER_CODES;
  /** Default: the whole object. */
  field?: FieldPath;
  message: string;
  next?: string;
}

export type DangerRule = (node: ChangedNode, comparison: Comparison) => DangerReport[];

/** The worst come first, and dangers are shown in this order. */
export const DANGER_CODES = {
  'danger/deletes-data': 'A change deletes stored data',
  'danger/deletes-contents': 'A Namespace or CRD is deleted with all that it holds',
  'danger/immutable': 'A field changes that the API server does not let change',
  'danger/rbac': 'A role or binding grants more than before',
  'danger/exposed': 'Something becomes reachable from outside the cluster',
  'danger/network-policy': 'A NetworkPolicy is dropped or allows more',
  'danger/host-access': 'A Pod gains access to its node',
  'danger/stale-config': 'Configuration changes, and a workload that reads it does not restart',
};
