import { DEFAULT_DEPTH, MAX_DEPTH } from '../../../core/graph/analyses/impact.js';
import { ancestorsOf, type Entry } from '../model/outline.js';
import { focusedView } from '../views/index.js';
import { isOpen, treeView } from '../views/tree.js';
import { type Motion, move } from './cursor.js';
import { layoutOf } from './layout.js';
import { cursorOf, selectedEntry, selectedId, selectedRow } from './selection.js';
import {
  AT_START,
  type Cursor,
  type FindingFilter,
  type Folds,
  type Report,
  type Screen,
  type State,
} from './state.js';

export type Action =
  | { type: 'update'; changes: Partial<Pick<State, 'catalog' | 'status' | 'size' | 'message' | 'crashLog'>> }
  | { type: 'reset'; state: State }
  | { type: 'filter-findings'; by: keyof FindingFilter }
  | { type: 'move'; motion: Motion }
  | { type: 'enter' | 'back' | 'to-tree' | 'fold' | 'unfold' | 'toggle-fold' }
  | { type: 'open'; id: string }
  | { type: 'report'; name: Report }
  | { type: 'impact' | 'reverse' | 'yaml' | 'traffic' }
  | { type: 'deepen'; by: number }
  | { type: 'search' }
  | { type: 'edit-query'; edit: (query: string) => string }
  | { type: 'toggle-type' | 'only-type' | 'all-types' };

const NOTHING_SELECTED = 'Select an object first.';

export function reduce(before: State, action: Action): State {
  // The cursor first records the key of its row, so that it can find that row again after an update.
  const state = withCursor(before, cursorOf(before));
  return action.type === 'update'
    ? { ...state, ...action.changes }
    : act({ ...state, message: undefined }, action);
}

function act(state: State, action: Exclude<Action, { type: 'update' }>): State {
  const { screen, cursor } = state.page;
  switch (action.type) {
    case 'reset':
      return action.state;
    case 'filter-findings':
      return nextFindingFilter(state, action.by);
    case 'traffic':
      return showTraffic(state);
    case 'move':
      return withCursor(state, move(focusedView(state), cursor, action.motion, layoutOf(state).focused));
    case 'enter':
      return enter(state);
    case 'open':
      return open(state, action.id);
    case 'back':
      return back(state);
    case 'to-tree':
      return toTree(state);
    case 'fold':
      return fold(state);
    case 'unfold':
      return unfold(state);
    case 'toggle-fold':
      return toggleFold(state);
    case 'report':
      return showReport(state, action.name);
    case 'impact':
      return showImpact(state);
    case 'deepen':
      return deepen(state, action.by);
    case 'reverse':
      return screen.name === 'impact' ? replace(state, { ...screen, isReversed: !screen.isReversed }) : state;
    case 'yaml':
      return showYaml(state);
    case 'search':
      return push(state, { name: 'search', query: '' });
    case 'edit-query':
      return screen.name === 'search'
        ? replace(state, { ...screen, query: action.edit(screen.query) })
        : state;
    case 'toggle-type':
      return toggleType(state, cursor.key);
    case 'only-type':
      return hideTypes(state, (type) => type !== cursor.key);
    case 'all-types':
      return hideTypes(state, () => false);
  }
}

function withCursor(state: State, cursor: Cursor): State {
  return { ...state, page: { ...state.page, cursor } };
}

function push(state: State, screen: Screen): State {
  return replace({ ...state, trail: [...state.trail, state.page] }, screen);
}

function replace(state: State, screen: Screen, cursor = AT_START): State {
  return { ...state, page: { screen, cursor } };
}

function back(state: State): State {
  const page = state.trail.at(-1);
  return page ? { ...state, page, trail: state.trail.slice(0, -1) } : state;
}

function enter(state: State): State {
  if (selectedEntry(state)?.kinds) return toggleFold(state);
  const id = selectedRow(state)?.id;
  return id === undefined ? state : open(state, id);
}

function open(state: State, id: string): State {
  return push(reveal(state, id), { name: 'object', id });
}

/** Opens the branches that hide an object. */
function reveal(state: State, id: string): State {
  const closed = ancestorsOf(state.catalog.outline.entries.get(id)).filter(
    (each) => !isOpen(state.folds, each),
  );
  return closed.length === 0 ? state : { ...state, folds: withFolds(state.folds, closed, true) };
}

/** Drops the trail, and leaves the tree's cursor on the object that it led to. */
function toTree(state: State): State {
  const [root = state.page] = state.trail;
  const id = selectedId(state);
  if (id === undefined || !state.catalog.outline.entries.has(id)) return { ...state, page: root, trail: [] };
  const revealed = reveal(state, id);
  return replace({ ...revealed, trail: [] }, root.screen, treeCursorAt(revealed, id));
}

/** Where the tree stands beside an opened object: as it was left, if the object is in sight there. */
export function treeCursorAt(state: State, id: string): Cursor {
  const { top } = (state.trail[0] ?? state.page).cursor;
  const index = treeView(state).indexOf(id);
  const { rows } = layoutOf(state).focused;
  const isInSight = index < 0 || (index >= top && index < top + rows);
  return { key: id, index, top: isInSight ? top : Math.max(0, index - Math.floor(rows / 2)) };
}

function withFolds(folds: Folds, entries: readonly Entry[], opened: boolean): Folds {
  const chosen = new Map(folds.chosen);
  for (const { key } of entries) chosen.set(key, opened);
  return { ...folds, chosen };
}

function toggleFold(state: State): State {
  const entry = selectedEntry(state);
  if (!entry?.children.length) return state;
  return { ...state, folds: withFolds(state.folds, [entry], !isOpen(state.folds, entry)) };
}

function fold(state: State): State {
  const entry = selectedEntry(state);
  if (entry && isOpen(state.folds, entry)) return toggleFold(state);
  return entry?.parent ? withCursor(state, { ...state.page.cursor, key: entry.parent.key }) : state;
}

function unfold(state: State): State {
  const entry = selectedEntry(state);
  if (entry?.children.length && !isOpen(state.folds, entry)) return toggleFold(state);
  return entry?.kinds ? act(state, { type: 'move', motion: 'down' }) : enter(state);
}

/** A report's key also closes it, and one report takes the place of another. */
function showReport(state: State, name: Report): State {
  const current = state.page.screen.name;
  if (current === name) return back(state);
  const peers: Screen['name'][] = ['findings', 'unused', 'cycles'];
  return peers.includes(current) && peers.includes(name) ? replace(state, { name }) : push(state, { name });
}

function showImpact(state: State): State {
  const id = selectedId(state);
  if (id === undefined) return { ...state, message: NOTHING_SELECTED };
  const { screen } = state.page;
  if (screen.name === 'impact' && screen.id === id) return back(state);
  return push(state, { name: 'impact', id, depth: DEFAULT_DEPTH, isReversed: false });
}

function deepen(state: State, by: number): State {
  const { screen, cursor } = state.page;
  if (screen.name !== 'impact') return state;
  const depth = Math.max(1, Math.min(MAX_DEPTH, screen.depth + by));
  return replace(state, { ...screen, depth }, cursor);
}

function showYaml(state: State): State {
  if (state.page.screen.name === 'yaml') return back(state);
  const id = selectedId(state);
  if (id === undefined) return { ...state, message: NOTHING_SELECTED };
  if (!state.catalog.graph.node(id))
    return { ...state, message: `${id} is not in the graph, so it has no YAML.` };
  return push(state, { name: 'yaml', id });
}

function showTraffic(state: State): State {
  if (state.page.screen.name === 'traffic') return back(state);
  const id = selectedId(state);
  const isWorkload = id !== undefined && state.catalog.graph.node(id)?.facts.pods;
  return isWorkload
    ? push(state, { name: 'traffic', id })
    : { ...state, message: 'Select a workload first.' };
}

/** Steps through the values that the findings have, and after the last shows all again. */
function nextFindingFilter(state: State, by: keyof FindingFilter): State {
  const values: (string | undefined)[] = [
    ...new Set(state.catalog.findings.map((finding) => finding[by])),
  ].sort();
  const next = values[values.indexOf(state.findingFilter[by]) + 1];
  return withCursor({ ...state, findingFilter: { ...state.findingFilter, [by]: next } }, AT_START);
}

function toggleType(state: State, toggled: string | undefined): State {
  const { hiddenTypes } = state;
  return hideTypes(state, (type) => (type === toggled ? !hiddenTypes.has(type) : hiddenTypes.has(type)));
}

function hideTypes(state: State, isHidden: (type: string) => boolean): State {
  const types = [...state.catalog.edgeCounts.keys(), ...state.hiddenTypes];
  return { ...state, hiddenTypes: new Set(types.filter(isHidden)) };
}
