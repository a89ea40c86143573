import { Recorder, type RecorderOptions } from '../core/history/recorder.js';
import { storeAt } from '../core/history/stores.js';
import { FollowedEnvironments, openFirstEnvironment } from '../core/inspect/follow-environments.js';
import type { OpenOptions } from '../core/inspect/open.js';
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
  const first = await openFirstEnvironment(options.open);
  const recorder = await Recorder.start(first.opened.graph, store, options.history);
  const environments = new FollowedEnvironments(options.open, first);
  const served = new Served(environments, recorder, options.version);
  const stopFollowing = (): Promise<void> => environments.stop().finally(() => recorder.stop());
  try {
    await served.following.ready;
    const { url, close } = await listen(served, access, options);
    return { url, served, stop: () => close().finally(stopFollowing) };
  } catch (error) {
    await stopFollowing();
    throw error;
  }
}
