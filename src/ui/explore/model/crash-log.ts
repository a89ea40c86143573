import type { OpenGraph } from '../../../core/inspect/open.js';
import { selectedId } from '../state/selection.js';
import type { Store } from '../state/store.js';
import { faultyPodOf } from './faulty-pod.js';

const LINES_SHOWN = 8;
/** A cursor that only passes over a Pod asks the cluster nothing. */
const DWELL_MS = 150;

/** While a failing Pod or its workload is selected, keeps the end of its log in the store, until `signal` aborts. */
export function followCrashLog(store: Store, { graph, clusters }: OpenGraph, signal: AbortSignal): void {
  let wanted: string | undefined;
  let timer: NodeJS.Timeout | undefined;

  async function read(): Promise<void> {
    const id = selectedId(store.getState());
    const pod = id === undefined ? undefined : faultyPodOf(graph, id);
    const reader = clusters.find(({ name }) => name === pod?.cluster)?.reader;
    if (!pod || !reader) return;
    const version = `${pod.id} ${pod.object.metadata.resourceVersion}`;
    if (version === wanted) return;
    wanted = version;
    const { logOfFault } = await import('../../../core/apply/wait/diagnose.js');
    const lines = await logOfFault(reader, pod.object, { tailLines: LINES_SHOWN, signal });
    if (version === wanted) store.dispatch({ type: 'update', changes: { crashLog: { pod: pod.id, lines } } });
  }

  function schedule(): void {
    timer ??= setTimeout(() => {
      timer = undefined;
      read().catch((error: unknown) => {
        if (!signal.aborted) throw error;
      });
    }, DWELL_MS);
  }

  schedule();
  const unsubscribe = store.subscribe(schedule);
  signal.addEventListener('abort', () => {
    unsubscribe();
    clearTimeout(timer);
  });
}
