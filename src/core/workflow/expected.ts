import { groupOf, type SourcedObject } from '../objects/object.js';
import type { Resource } from '../objects/resource.js';
import type { LateResources } from './late-resources.js';
import type { ReadStep } from './read-step.js';
import { type Batch, mergeBatches } from './run.js';

/** What a workflow has applied when it ends, if every step runs. Each resource is there in its last form. */
export interface ExpectedResult extends Batch {
  /** By `keyOfResource`, the last form of each resource, where no condition can keep it from being that. */
  readonly finalForms: ReadonlyMap<string, Resource>;
  /** No condition or input can make the run differ from this. */
  readonly isCertain: boolean;
  readonly lateResources: readonly LateResources[];
  /** The objects that steps make themselves, as opposed to those of components. */
  readonly stepObjects: readonly SourcedObject[];
}

export function expectedResultOf(steps: readonly ReadStep[]): ExpectedResult {
  const resources = new Map<string, Resource>();
  const finalForms = new Map<string, Resource>();
  for (const { action, isConditional } of steps) {
    for (const resource of action.batches?.flatMap((batch) => batch.resources) ?? []) {
      const key = keyOfResource(resource);
      resources.set(key, resource);
      if (isConditional) finalForms.delete(key);
      else finalForms.set(key, resource);
    }
  }
  const batches = steps.flatMap(({ action }) => action.batches ?? []);
  const ownBatches = steps.flatMap(({ action }) => (action.placements ? [] : (action.batches ?? [])));
  const ownSources = new Set(mergeBatches(ownBatches).resources.map(({ source }) => source));
  return {
    resources: [...resources.values()],
    healthChecks: batches.flatMap(({ healthChecks }) => healthChecks),
    finalForms,
    stepObjects: [...resources.values()]
      .map(({ source }) => source)
      .filter((source) => ownSources.has(source)),
    isCertain: steps.every(({ action, isConditional }) => !action.isOpenEnded && !isConditional),
    lateResources: steps.flatMap(({ action }) => action.lateResources ?? []),
  };
}

export function keyOfResource({ cluster, source: { object } }: Resource): string {
  const { namespace, name } = object.metadata;
  return JSON.stringify([cluster, groupOf(object.apiVersion), object.kind, namespace, name]);
}
