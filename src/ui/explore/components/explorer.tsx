import { Box, Text, useInput } from 'ink';
import { type ReactElement, useSyncExternalStore } from 'react';
import { type Effect, keysOf, meaningOf } from '../keys.js';
import { type Layout, layoutOf, SMALLEST } from '../state/layout.js';
import { treeCursorAt } from '../state/reducer.js';
import { cursorOf } from '../state/selection.js';
import type { State } from '../state/state.js';
import type { Store } from '../state/store.js';
import { previewOf } from '../views/detail.js';
import { focusedView } from '../views/index.js';
import { treeView } from '../views/tree.js';
import { Footer } from './footer.js';
import { Header } from './header.js';
import { Pane } from './pane.js';

interface ExplorerProps {
  store: Store;
  onEffect(effect: Effect): void;
}

export function Explorer({ store, onEffect }: ExplorerProps): ReactElement {
  const state = useSyncExternalStore(store.subscribe, store.getState);
  useInput((input, modifiers) => {
    for (const key of keysOf(input, modifiers)) {
      const meaning = meaningOf(key, store.getState().page.screen.name);
      if (typeof meaning === 'string') onEffect(meaning);
      else if (meaning) store.dispatch(meaning);
    }
  });

  if (state.size.columns < SMALLEST.columns || state.size.rows < SMALLEST.rows)
    return <Text>{`Enlarge the window to ${SMALLEST.columns}×${SMALLEST.rows}, or press q.`}</Text>;
  const layout = layoutOf(state);
  return (
    <Box flexDirection="column">
      <Header state={state} banner={layout.banner} />
      <Panes state={state} layout={layout} />
      <Footer state={state} />
    </Box>
  );
}

function Panes({ state, layout }: { state: State; layout: Layout }): ReactElement {
  const { screen } = state.page;
  const cursor = cursorOf(state);
  const focused = <Pane view={focusedView(state)} room={layout.focused} cursor={cursor} isFocused />;
  if (screen.name === 'object') {
    return (
      <Box>
        {layout.list && (
          <Pane view={treeView(state)} room={layout.list} cursor={treeCursorAt(state, screen.id)} />
        )}
        {focused}
      </Box>
    );
  }
  return (
    <Box>
      {focused}
      {layout.detail && <Pane view={previewOf(state, cursor.key)} room={layout.detail} />}
    </Box>
  );
}
