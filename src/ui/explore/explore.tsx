import { render } from 'ink';
import { followGraph } from '../../core/inspect/follow.js';
import type { OpenGraph, OpenOptions } from '../../core/inspect/open.js';
import { Explorer } from './components/explorer.js';
import { edit } from './editor.js';
import type { Effect } from './keys.js';
import { buildCatalog } from './model/catalog.js';
import { followCatalog } from './model/refresh.js';
import { sourceOfObject, sourceOfRow } from './state/selection.js';
import { initialState, type Size } from './state/state.js';
import { createStore, type Store } from './state/store.js';
import { Terminal } from './terminal.js';

/** Runs the explorer until the user quits. It opens on the object `start`, if one is given. */
export async function explore(opened: OpenGraph, options: OpenOptions, start?: string): Promise<void> {
  const terminal = new Terminal();
  const catalog = await buildCatalog(opened);
  const following = followGraph(opened, options);
  const store = createStore(initialState(catalog, following.status, terminal.size));
  if (start !== undefined) store.dispatch({ type: 'open', id: start });
  terminal.on('size', (size: Size) => store.dispatch({ type: 'update', changes: { size } }));

  const closing = new AbortController();
  followCatalog(store, opened, following, closing.signal);
  try {
    await terminal.hold(() => show(store, terminal, following.done));
  } finally {
    closing.abort();
    await following.stop();
  }
}

async function show(store: Store, terminal: Terminal, failure: Promise<void>): Promise<void> {
  const say = (message?: string): void => store.dispatch({ type: 'update', changes: { message } });
  const effects: Record<Effect, () => void> = {
    quit: () => app.unmount(),
    // To the whole job, as the terminal itself would send it.
    suspend: () => terminal.lend(() => process.kill(0, 'SIGTSTP')),
    'edit-object': () => say(edit(sourceOfObject(store.getState()), terminal)),
    'edit-field': () => say(edit(sourceOfRow(store.getState()), terminal)),
  };
  const app = render(<Explorer store={store} onEffect={(effect) => effects[effect]()} />, {
    stdin: terminal.keyboard,
    // Ink asks for a TTY's type, but needs only `columns` and `write`.
    stdout: terminal as unknown as NodeJS.WriteStream,
    // Makes Ink write each frame whole and at once, also where CI is set.
    debug: true,
    patchConsole: false,
    exitOnCtrlC: false,
  });
  await Promise.race([app.waitUntilExit(), failure]).finally(() => app.unmount());
}
