import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { Graph } from '../../../src/core/graph/store/graph.js';
import { changesIn } from '../../../src/core/history/changes.js';
import { Recorder, type RecorderOptions } from '../../../src/core/history/recorder.js';
import type { HistoryStore, Window } from '../../../src/core/history/types.js';
import type { KubeObject } from '../../../src/core/objects/object.js';

export function configMap(name: string, data = {}, namespace = 'shop') {
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, namespace }, data };
}

export function deployment(name: string, configMaps: string[] = [], app = name) {
  const envFrom = configMaps.map((each) => ({ configMapRef: { name: each } }));
  const template = {
    metadata: { labels: { app } },
    spec: { containers: [{ name: 'main', image: 'nginx', envFrom }] },
  };
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name, namespace: 'shop' },
    spec: { replicas: 0, selector: { matchLabels: { app } }, template },
  };
}

export function service(name: string, app = name) {
  const spec = { selector: { app }, ports: [{ port: 80 }] };
  return { apiVersion: 'v1', kind: 'Service', metadata: { name, namespace: 'shop' }, spec };
}

export function put(graph: Graph, ...objects: KubeObject[]) {
  for (const object of objects) graph.upsert({ object, origin: {} });
  return graph;
}

export function remove(graph: Graph, object: KubeObject) {
  graph.delete(graph.addressOf(object));
}

export function graphOf(...objects: KubeObject[]) {
  return put(new Graph(), ...objects);
}

/** Writes only when flushed, unless given an interval. */
export async function record(graph: Graph, store: HistoryStore, options: Partial<RecorderOptions> = {}) {
  const recorder = await Recorder.start(graph, store, {
    retentionMs: 86_400_000,
    intervalMs: 600_000,
    ...options,
  });
  onTestFinished(() => recorder.stop());
  return recorder;
}

/** A time that lies strictly between what came before the call and what comes after. */
export async function moment() {
  await sleep(3);
  const time = new Date();
  await sleep(3);
  return time;
}

export async function changedIds(store: HistoryStore, window: Partial<Window> = {}) {
  const changes = await changesIn(store, { from: new Date(0), to: new Date(), ...window });
  return Object.fromEntries(
    Object.entries(changes).map(([list, events]) => [list, events.map(({ id }) => id)]),
  );
}
