import type { Finding } from '../../../core/checks/types.js';
import type { FollowStatus } from '../../../core/inspect/follow.js';
import type { Catalog } from '../model/catalog.js';
import { sizeOf } from '../model/outline.js';

/** The screens that are about the whole graph. */
export type Report = 'findings' | 'unused' | 'cycles' | 'types' | 'environments' | 'notices' | 'help';

export type Screen =
  | { readonly name: 'tree' | Report }
  /** The tree, with the focus in the detail pane of one object. */
  | { readonly name: 'object'; readonly id: string }
  | { readonly name: 'search'; readonly query: string }
  | { readonly name: 'impact'; readonly id: string; readonly depth: number; readonly isReversed: boolean }
  | { readonly name: 'yaml' | 'traffic'; readonly id: string };

/** Stays on its row when rows come and go, and in its place when that row goes. */
export interface Cursor {
  readonly key?: string;
  readonly index: number;
  /** The first row in sight. */
  readonly top: number;
}

export const AT_START: Cursor = { index: 0, top: 0 };

/** One breadcrumb. */
export interface Page {
  readonly screen: Screen;
  readonly cursor: Cursor;
}

export interface Folds {
  /** Entries above this depth are open, unless the user chose otherwise. */
  readonly openDepth: number;
  readonly chosen: ReadonlyMap<string, boolean>;
}

export interface Size {
  readonly columns: number;
  readonly rows: number;
}

export type FindingFilter = Partial<Pick<Finding, 'severity' | 'check'>>;

export interface State {
  readonly catalog: Catalog;
  readonly status: FollowStatus;
  readonly size: Size;
  readonly page: Page;
  /** The pages that Esc goes back to, oldest first. The first is the tree. */
  readonly trail: readonly Page[];
  readonly folds: Folds;
  readonly hiddenTypes: ReadonlySet<string>;
  readonly findingFilter: FindingFilter;
  /** Absent unless there are several. */
  readonly environments?: { readonly names: readonly string[]; readonly current: string };
  /** The end of the log of the failing Pod that was last looked at. */
  readonly crashLog?: { readonly pod: string; readonly lines: readonly string[] };
  /** Why the last key did nothing. It goes with the next. */
  readonly message?: string;
}

const FEW_OBJECTS = 40;
const FEW_NAMESPACES = 3;

/** Starts with as much of the tree open as can be taken in, and on its first workload. */
export function initialState(catalog: Catalog, status: FollowStatus, size: Size): State {
  const groups = catalog.outline.roots.flatMap(({ children }) => children);
  // A cluster has a few hundred objects of its own, which would bury the user's.
  const folded = groups.filter(({ role }) => role === 'cluster-scoped' && catalog.isLive);
  const shown = groups.filter((group) => group.children.length > 0 && !folded.includes(group));
  let openDepth = 1;
  if (shown.filter(({ role }) => role === 'namespace').length <= FEW_NAMESPACES) openDepth = 2;
  if (shown.reduce((sum, group) => sum + sizeOf(group), 0) <= FEW_OBJECTS) openDepth = 3;
  const inSight = openDepth > 1 ? shown.flatMap(({ children }) => children) : [];
  const first = inSight.find(({ role }) => role === 'workload') ?? inSight[0];
  return {
    catalog,
    status,
    size,
    page: { screen: { name: 'tree' }, cursor: { ...AT_START, key: first?.key } },
    trail: [],
    folds: { openDepth, chosen: new Map(folded.map(({ key }) => [key, false])) },
    hiddenTypes: new Set(),
    findingFilter: {},
  };
}
