import { Recorder, type RecorderOptions } from '../core/history/recorder.js';
import { storeAt } from '../core/history/stores.js';
import { followGraph } from '../core/inspect/follow.js';
import { type OpenOptions, openGraph } from '../core/inspect/open.js';
import { Access, type AccessOptions } from './access.js';
import { type ListenOptions, listen } from './listen.js';
import { Served } from './served.js';

export interface ServeOptions extends AccessOptions, ListenOptions {
  open: OpenOptions;
  /** `memory`, or a `postgres://` URL. */
  store: string;
  history: RecorderOptions;
  version: string;
}

interface RunningServer {
  url: string;
  served: Served;
  stop(): Promise<void>;
}

/** Reads the graph, and serves it while following its sources. Returns once the port is open. */
export async function serve(options: ServeOptions): Promise<RunningServer> {
  // Wrong settings are reported before a cluster is read, which can take long.
  const access = new Access(options);
  const store = await storeAt(options.store);
  const opened = await openGraph(options.open);
  const recorder = await Recorder.start(opened.graph, store, options.history);
  const following = followGraph(opened, options.open);
  const served = new Served(opened, following, recorder, options.version);
  const stopFollowing = (): Promise<void> => following.stop().finally(() => recorder.stop());
  try {
    await following.ready;
    const { url, close } = await listen(served, access, options);
    return { url, served, stop: () => close().finally(stopFollowing) };
  } catch (error) {
    await stopFollowing();
    throw error;
  }
}
