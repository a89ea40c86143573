import { render } from 'ink';
import { type FirstEnvironment, FollowedEnvironments } from '../../core/inspect/follow-environments.js';
import type { OpenOptions } from '../../core/inspect/open.js';
import { Explorer } from './components/explorer.js';
import { edit } from './editor.js';
import type { Effect } from './keys.js';
import { Session } from './session.js';
import { selectedRow, sourceOfObject, sourceOfRow } from './state/selection.js';
import type { Size } from './state/state.js';
import { Terminal } from './terminal.js';

/** Runs the explorer until the user quits. It opens on the object `start`, if one is given. */
export async function explore(first: FirstEnvironment, options: OpenOptions, start?: string): Promise<void> {
  const terminal = new Terminal();
  const environments = new FollowedEnvironments(options, first);
  const session = await Session.start(environments, terminal.size);
  const { store } = session;
  if (start !== undefined) store.dispatch({ type: 'open', id: start });
  terminal.on('size', (size: Size) => store.dispatch({ type: 'update', changes: { size } }));
  try {
    await terminal.hold(() => show(session, terminal, environments.done));
  } finally {
    session.close();
    await environments.stop();
  }
}

async function show(session: Session, terminal: Terminal, failure: Promise<unknown>): Promise<void> {
  const { store } = session;
  const say = (message?: string): void => store.dispatch({ type: 'update', changes: { message } });
  const effects: Record<Effect, () => void> = {
    quit: () => app.unmount(),
    // To the whole job, as the terminal itself would send it.
    suspend: () => terminal.lend(() => process.kill(0, 'SIGTSTP')),
    'edit-object': () => say(edit(sourceOfObject(store.getState()), terminal)),
    'switch-environment': () => void session.switchTo(selectedRow(store.getState())?.key),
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
