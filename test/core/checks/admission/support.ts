import { readFileSync } from 'node:fs';
import { type CheckOptions, runChecks } from '../../../../src/core/checks/run.js';
import { Graph } from '../../../../src/core/graph/store/graph.js';
import { withNames } from '../../../../src/core/graph/store/overlay.js';
import { readManifests } from '../../../../src/core/objects/manifests.js';

export function objectsOf(yaml: string) {
  return readManifests(yaml, 'app.yaml').map(({ object }) => object);
}

export function fixture(name: string) {
  return objectsOf(readFileSync(new URL(name, import.meta.url), 'utf8'));
}

export const [QUEUE_CRD] = fixture('queue-crd.yaml');

/** Runs the checks that predict the API server. */
export function check(objects, options: CheckOptions = {}) {
  const sources = objects.map((object) => ({ object, origin: { file: 'app.yaml' } }));
  const graph = new Graph();
  for (const source of withNames(sources)) graph.upsert(source);
  return runChecks(graph, { sources, only: ['schema', 'api', 'values'], crds: [QUEUE_CRD], ...options });
}
