import { uniqueBy } from '../objects/collections.js';
import { groupOf, type KubeObject, type SourcedObject } from '../objects/object.js';
import type { Resource } from '../objects/resource.js';
import type { LateResources } from './late-resources.js';
import type { ReadStep } from './read-step.js';
import type { Batch } from './run.js';

/** What a workflow has applied when it ends, if every step runs. Each resource is there in its last form. */
export interface ExpectedResult extends Batch {
  /** By `keyOfResource`, the last form of each resource, where no condition can keep it from being that. */
  readonly finalForms: ReadonlyMap<string, Resource>;
  /** No condition or input can make the run differ from this. */
  readonly isCertain: boolean;
  readonly lateResources: readonly LateResources[];
}

export function expectedResultOf(steps: readonly ReadStep[]): ExpectedResult {
  const resources = new Map<string, Resource>();
  const finalForms = new Map<string, Resource>();
  for (const { action, isConditional } of steps) {
    for (const key of action.removals ?? []) {
      finalForms.delete(key);
      if (!isConditional) resources.delete(key);
    }
    for (const resource of action.batches?.flatMap((batch) => batch.resources) ?? []) {
      const key = keyOfResource(resource);
      resources.set(key, resource);
      if (isConditional) finalForms.delete(key);
      else finalForms.set(key, resource);
    }
  }
  const batches = steps.flatMap(({ action }) => action.batches ?? []);
  return {
    resources: [...resources.values()],
    healthChecks: batches.flatMap(({ healthChecks }) => healthChecks),
    finalForms,
    isCertain: steps.every(({ action, isConditional }) => !action.isOpenEnded && !isConditional),
    lateResources: steps.flatMap(({ action }) => action.lateResources ?? []),
  };
}

/** The objects of these resources. One that a workflow sends to several clusters is there once. */
export function objectsOfResources(resources: readonly Resource[]): SourcedObject[] {
  const distinct = uniqueBy(resources, (resource) =>
    resource.cluster === undefined ? resource : keyOfResource({ source: resource.source }),
  );
  return distinct.map(({ source }) => source);
}

export function keyOfResource({
  cluster,
  source: { object },
}: {
  cluster?: string;
  source: { object: KubeObject };
}): string {
  const { namespace, name } = object.metadata;
  return JSON.stringify([cluster, groupOf(object.apiVersion), object.kind, namespace, name]);
}
