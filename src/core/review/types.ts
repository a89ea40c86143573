import type { Finding, NotChecked } from '../checks/types.js';
import type { FieldChange } from '../diff/fields.js';
import type { ObjectChange } from '../diff/objects.js';
import type { Graph } from '../graph/store/graph.js';
import type { Problem } from '../objects/errors.js';
import type { Origin } from '../objects/origin.js';

/** What the working tree was compared with. */
export interface BaseName {
  /** The ref or folder, as the user typed it. */
  name: string;
  /** The merge base. A folder has none. */
  commit?: string;
}

export interface Review {
  base: BaseName;
  /** The working folder within the repository, such as `deploy/`. Origins are relative to it. */
  prefix: string;
  environments: EnvironmentReview[];
}

/**
 * - `skipped`: none of its files changed, so it was not rendered.
 * - `broken`: it does not render in the working tree.
 * - `broken-at-base`: it renders now, but there is nothing to compare it with.
 */
export type EnvironmentStatus = 'compared' | 'skipped' | 'new' | 'removed' | 'broken' | 'broken-at-base';

export interface EnvironmentReview extends Answers {
  name: string;
  status: EnvironmentStatus;
  /** Why the base does not render. */
  baseProblems: Problem[];
  /** What reading the working tree brought up. */
  warnings: Problem[];
  /** A side that is absent, skipped or broken has no graph. */
  graphs: { before?: Graph; after?: Graph };
}

/** What a change does to one environment. */
export interface Answers {
  /** Only those that the change introduces. */
  findings: NewFinding[];
  fixed: Finding[];
  /** How many findings the base had too. */
  oldFindings: number;
  dangers: Danger[];
  restarts: Restart[];
  changes: Change[];
  notChecked: NotChecked[];
}

export interface NewFinding extends Finding {
  /** The other object whose change breaks this one. Unless that was deleted, `at` is its changed line. */
  cause?: { id: string; action: ObjectChange['action'] };
  /** Where the broken reference is written, if `at` points at the cause. */
  referrerAt?: Origin;
}

/** A change that may be meant, but that a reviewer must not miss. */
export interface Danger {
  code: string;
  id: string;
  field: string;
  message: string;
  /** For a deleted object, this is where it was at the base. */
  at: Origin;
  next?: string;
}

export interface Restart {
  id: string;
  /** What changed in its Pods, or the ids of the objects whose change restarts it. */
  reasons: string[];
  /** All its Pods stop before new ones start. */
  downtime: boolean;
  /** The ids of the objects that depend on it, nearest first. */
  dependents: string[];
}

export interface Change {
  id: string;
  formerId?: string;
  action: ObjectChange['action'];
  /** For a deleted object, this is where it was at the base. */
  at: Origin;
  fields: FieldChange[];
  /** How many more fields changed, which a reviewer need not read. */
  folded: number;
}

/** One environment on both sides, as the rules for dangers and restarts see it. */
export interface Comparison {
  before: Graph;
  after: Graph;
  changes: readonly ObjectChange[];
}
