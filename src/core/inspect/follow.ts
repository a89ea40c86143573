import type { KeelsonError, Problem } from '../objects/errors.js';
import { FileFollower } from './follow-files.js';
import { LiveLayer } from './follow-live.js';
import type { OpenGraph, OpenOptions } from './open.js';

export interface StaleCluster {
  /** The kubeconfig context. */
  cluster: string;
  since: Date;
  message: string;
}

/** How far the graph can be trusted just now. */
export interface FollowStatus {
  /** Why the files no longer load, while the graph stays as it was when they last did. */
  readonly problems: readonly Problem[];
  readonly warnings: readonly Problem[];
  /** Since when the graph may be behind the files or a cluster. Absent while it follows them all. */
  readonly staleSince?: Date;
  /** The clusters whose changes may be going unseen. */
  readonly stale: readonly StaleCluster[];
}

export interface Following {
  /** A new object after each change. */
  readonly status: FollowStatus;
  /** Calls the listener when the status changes or files are loaded again. `graph.subscribe` reports changes to objects. */
  subscribe(listener: () => void): () => void;
  /** Settles once the files are being watched. */
  readonly ready: Promise<void>;
  /** Resolves after `stop`, and rejects only on a bug. */
  readonly done: Promise<void>;
  stop(): Promise<void>;
}

/** Keeps `opened`, and the same `Graph` in it, in step with the files and clusters that `options` named. */
export function followGraph(opened: OpenGraph, options: OpenOptions): Following {
  const stopping = new AbortController();
  const listeners = new Set<() => void>();
  const stale = new Map<string, StaleCluster>();

  const layers = opened.clusters.map((cluster) => new LiveLayer(opened.graph, cluster));
  const files = new FileFollower(opened, options, layers);
  let status = currentStatus();

  function currentStatus(): FollowStatus {
    const parts = [files, opened.packEdges, ...opened.clusters.map(({ live }) => live)];
    const warnings = parts.flatMap((part) => part?.warnings ?? []);
    const times = [files.staleSince, ...Array.from(stale.values(), ({ since }) => since)];
    const [staleSince] = times.filter((time) => time !== undefined).sort((a, b) => a.getTime() - b.getTime());
    return { problems: files.problems, warnings, stale: [...stale.values()], staleSince };
  }

  function notify(): void {
    status = currentStatus();
    for (const listener of listeners) listener();
  }

  function setStale(cluster: string, cause?: KeelsonError): void {
    if (cause) stale.set(cluster, { cluster, since: new Date(), message: cause.message });
    else stale.delete(cluster);
    notify();
  }

  const { signal } = stopping;
  const saves = files.follow(signal, notify);
  const watches = layers.map((layer) => {
    return layer.follow({ signal, onKinds: notify, onStale: (cause) => setStale(layer.context, cause) });
  });
  const tasks = [saves.done, opened.packEdges?.follow(signal, notify), ...watches];
  // If one of them meets a bug, the others stop too.
  const done = Promise.all(tasks)
    .then(() => {})
    .finally(() => stopping.abort());

  return {
    get status() {
      return status;
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    ready: saves.ready,
    done,
    stop() {
      stopping.abort();
      return done;
    },
  };
}
