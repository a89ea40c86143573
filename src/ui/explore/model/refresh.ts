import type { FollowedEnvironment } from '../../../core/inspect/follow-environments.js';
import type { Store } from '../state/store.js';
import { buildCatalog } from './catalog.js';

/** A rollout is many changes, and is drawn a few times a second. */
const SHORTEST_REST_MS = 50;
/** On a large, busy cluster the explorer rests this many times as long as a catalog took to build. */
const REST_FACTOR = 3;

/** Keeps the store in step with the graph until `signal` aborts. */
export function followCatalog(
  store: Store,
  { opened, following, check }: FollowedEnvironment,
  signal: AbortSignal,
): void {
  let isBehind = false;
  let isScheduled = false;
  let restMs = SHORTEST_REST_MS;

  function schedule(): void {
    isBehind = true;
    if (isScheduled || signal.aborted) return;
    isScheduled = true;
    setTimeout(rebuild, restMs).unref();
  }

  async function rebuild(): Promise<void> {
    isBehind = false;
    const started = performance.now();
    const catalog = await buildCatalog(opened, check);
    if (signal.aborted) return;
    restMs = Math.max(SHORTEST_REST_MS, (performance.now() - started) * REST_FACTOR);
    store.dispatch({ type: 'update', changes: { catalog } });
    isScheduled = false;
    if (isBehind) schedule();
  }

  // The graph may have changed while the catalog in the store was being built.
  if (store.getState().catalog.revision !== opened.graph.revision) schedule();
  const stopObjects = opened.graph.subscribe(schedule);
  const stopStatus = following.subscribe(() => {
    store.dispatch({ type: 'update', changes: { status: following.status } });
    schedule();
  });
  signal.addEventListener('abort', () => {
    stopObjects();
    stopStatus();
  });
}
