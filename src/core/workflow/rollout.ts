import { prerequisitesOf } from '../oam/application/dependencies.js';
import { evaluateExpression } from '../oam/expressions.js';
import { groupBy, memoised } from '../objects/collections.js';
import { allEnded } from '../objects/concurrency.js';
import type { DataMap } from '../objects/data.js';
import type { DesiredResource } from '../plan/desired.js';
import { mergeBatches, type StepRun } from './action.js';
import type { PlacedComponent, StageBatch } from './placed-component.js';

/**
 * Applies components at one place, each once those that it waits for are healthy. Gives the live `output`
 * and `outputs` of those whose values are needed, or with `readAll` of each.
 */
export async function rollOut(
  components: readonly PlacedComponent[],
  run: StepRun,
  { readAll = false } = {},
): Promise<(DataMap | undefined)[]> {
  const byName = groupBy(components, ({ placement }) => placement.component.name);
  const prerequisites = prerequisitesOf(components.map(({ placement }) => placement.component));
  const awaitedNames = new Set([...prerequisites.values()].flat());
  const predecessorsOf = ({ placement }: PlacedComponent): PlacedComponent[] =>
    (prerequisites.get(placement.component.name) ?? []).flatMap((name) => byName.get(name) ?? []);

  // Those that wait for nothing start as one batch, so that the graph orders namespaces and CRDs before their users.
  const starters = components.filter((placed) => predecessorsOf(placed).length === 0);
  const batchesOf = memoised((placed: PlacedComponent) => placed.batches(run.outputs));
  const firstStages = starters.flatMap((starter) => batchesOf(starter).slice(0, 1));
  const applied = await applyTogether(firstStages, run);
  const unwatched: DesiredResource[] = [];

  const deliver: (placed: PlacedComponent) => Promise<DataMap | undefined> = memoised(async (placed) => {
    await Promise.all(predecessorsOf(placed).map(deliver));
    const batches = batchesOf(placed);
    const resources: DesiredResource[] = [];
    for (const batch of batches) {
      if (resources.length > 0) await run.awaitHealth(resources);
      resources.push(...(applied.get(batch) ?? (await run.apply(batch))));
    }
    const { name, outputs } = placed.placement.component;
    if (!readAll && !awaitedNames.has(name) && outputs.length === 0) {
      unwatched.push(...resources);
      return undefined;
    }
    const live = await awaitLive(batches, resources, run);
    for (const output of outputs) {
      run.outputs.set(output.name, evaluateExpression(output.valueFrom, live, output.locate(['valueFrom'])));
    }
    return live;
  });

  const results = await allEnded(components.map(deliver));
  if (run.mustWait) await run.awaitHealth(unwatched);
  return results;
}

async function applyTogether(
  batches: readonly StageBatch[],
  run: StepRun,
): Promise<Map<StageBatch, DesiredResource[]>> {
  const remaining = [...(await run.apply(mergeBatches(batches)))];
  return new Map(batches.map((batch) => [batch, remaining.splice(0, batch.objects.length)]));
}

/** `resources` are those of the batches' objects, in the same order. */
async function awaitLive(
  batches: readonly StageBatch[],
  resources: readonly DesiredResource[],
  run: StepRun,
): Promise<DataMap> {
  const live = await run.awaitHealth(resources);
  const keys = batches.flatMap(({ rendered }) => rendered.map(({ outputKey }) => outputKey));
  const objects = resources.map((desired, index) => [keys[index], live.get(desired.key) ?? {}] as const);
  return {
    output: objects.find(([key]) => key === undefined)?.[1] ?? {},
    outputs: Object.fromEntries(objects.filter(([key]) => key !== undefined)),
  };
}
