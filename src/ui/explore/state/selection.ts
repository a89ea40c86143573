import type { Origin } from '../../../core/objects/origin.js';
import type { Entry } from '../model/outline.js';
import { focusedView } from '../views/index.js';
import type { Row } from '../views/view.js';
import { settle } from './cursor.js';
import { layoutOf } from './layout.js';
import type { Cursor, State } from './state.js';

export function cursorOf(state: State): Cursor {
  return settle(focusedView(state), state.page.cursor, layoutOf(state).focused);
}

export function selectedRow(state: State): Row | undefined {
  const view = focusedView(state);
  return view.isText ? undefined : view.row(cursorOf(state).index);
}

export function selectedEntry(state: State): Entry | undefined {
  if (state.page.screen.name !== 'tree') return undefined;
  return state.catalog.outline.entries.get(cursorOf(state).key ?? '');
}

/** The object that keys such as `b` and `y` act on. */
export function selectedId(state: State): string | undefined {
  const { screen } = state.page;
  if (screen.name === 'object' || screen.name === 'yaml') return screen.id;
  return selectedRow(state)?.id;
}

/** Where the selected object was written. For a finding or a missing object, where the reference was. */
export function sourceOfObject(state: State): Origin | undefined {
  const { graph } = state.catalog;
  if (state.page.screen.name === 'findings') return sourceOfRow(state);
  const id = selectedId(state);
  if (id === undefined) return undefined;
  const node = graph.node(id);
  if (node) return node.locate();
  const [edge] = graph.incoming(id);
  return edge && graph.node(edge.from)?.locate(edge.field);
}

export function sourceOfRow(state: State): Origin | undefined {
  return selectedRow(state)?.locate?.();
}
