import type { ReactElement } from 'react';
import { ALWAYS_SHOWN_KEYS, type Binding, GRAPH_KEYS, SCREEN_KEYS } from '../keys.js';
import { faint, GAP, type Line, paint, widthOf } from '../line.js';
import { selectedEntry, selectedId, selectedRow } from '../state/selection.js';
import type { Screen, State } from '../state/state.js';
import { Lines } from './lines.js';

const SEARCH_HELP = 'name  kind:secret  ns:shop  app=web';

export function Footer({ state }: { state: State }): ReactElement {
  const { columns } = state.size;
  const { screen } = state.page;
  const screenKeys = hints(
    SCREEN_KEYS.filter((binding) => applies(binding, state)),
    screen,
    columns,
  );
  const alwaysShown = hints(ALWAYS_SHOWN_KEYS, screen, columns);
  const graphKeys = [
    ...hints(
      GRAPH_KEYS.filter((binding) => applies(binding, state)),
      screen,
      columns - widthOf(alwaysShown) - 1,
    ),
    GAP,
    ...alwaysShown,
  ];
  const message: Line = [{ text: ` ${state.message}`, tone: 'warning', cut: 'middle' }];
  const lines =
    screen.name === 'search'
      ? [prompt(screen.query), screenKeys]
      : [state.message ? message : screenKeys, graphKeys];
  return <Lines lines={lines.map((line) => paint(line, columns))} />;
}

function applies({ needs }: Binding, state: State): boolean {
  if (needs === 'branch') return (selectedEntry(state)?.children.length ?? 0) > 0;
  if (needs === 'environments') return state.environments !== undefined;
  if (needs === 'workload')
    return state.catalog.graph.node(selectedId(state) ?? '')?.facts.pods !== undefined;
  if (needs === 'row') return selectedRow(state) !== undefined;
  return needs === undefined || selectedId(state) !== undefined;
}

function prompt(query: string): Line {
  const help = faint(query === '' ? `  ${SEARCH_HELP}` : '');
  return [{ text: ' /', tone: 'name' }, { text: query, tone: 'strong', cut: 'start' }, { text: '█' }, help];
}

/** The keys that apply, as far as there is room for them whole. */
function hints(bindings: readonly Binding[], screen: Screen, room: number): Line {
  let line: Line = [];
  for (const { keys, hint } of bindings.filter(({ on }) => on.includes(screen.name))) {
    const longer: Line = [...line, { text: ` ${keys[0]}`, tone: 'name' }, faint(` ${hint} `)];
    if (widthOf(longer) > room) break;
    line = longer;
  }
  return line;
}
