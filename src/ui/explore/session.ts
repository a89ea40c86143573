import type { FollowedEnvironment, FollowedEnvironments } from '../../core/inspect/follow-environments.js';
import { KeelsonError } from '../../core/objects/errors.js';
import { buildCatalog } from './model/catalog.js';
import { followCrashLog } from './model/crash-log.js';
import { followCatalog } from './model/refresh.js';
import { initialState, type Size, type State } from './state/state.js';
import { createStore, type Store } from './state/store.js';

/** Keeps the store in step with the environment that the user has chosen. */
export class Session {
  readonly store: Store;
  readonly #environments: FollowedEnvironments;
  #showing = new AbortController();

  static async start(environments: FollowedEnvironments, size: Size): Promise<Session> {
    return new Session(environments, await stateOf(environments.first, environments.names, size));
  }

  private constructor(environments: FollowedEnvironments, state: State) {
    this.#environments = environments;
    this.store = createStore(state);
    this.#follow(environments.first);
  }

  /** If the environment does not load, the present one stays and the footer says why. */
  async switchTo(name: string | undefined): Promise<void> {
    if (name === undefined) return;
    const { store } = this;
    const { signal } = this.#showing;
    store.dispatch({ type: 'update', changes: { message: `Loading ${name}…` } });
    try {
      const followed = await this.#environments.get(name);
      const state = await stateOf(followed, this.#environments.names, store.getState().size);
      if (signal.aborted) return;
      this.#showing.abort();
      this.#showing = new AbortController();
      store.dispatch({ type: 'reset', state });
      this.#follow(followed);
    } catch (error) {
      if (!(error instanceof KeelsonError)) throw error;
      store.dispatch({ type: 'update', changes: { message: `${name} does not load: ${error.message}` } });
    }
  }

  close(): void {
    this.#showing.abort();
  }

  #follow(followed: FollowedEnvironment): void {
    followCatalog(this.store, followed, this.#showing.signal);
    followCrashLog(this.store, followed.opened, this.#showing.signal);
  }
}

async function stateOf(followed: FollowedEnvironment, names: readonly string[], size: Size): Promise<State> {
  const { name, opened, following, check } = followed;
  const state = initialState(await buildCatalog(opened, check), following.status, size);
  return name === undefined ? state : { ...state, environments: { names, current: name } };
}
