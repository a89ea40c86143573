import { prerequisitesOf } from '../oam/application/dependencies.js';
import { evaluateExpression } from '../oam/expressions.js';
import { groupBy, memoised } from '../objects/collections.js';
import { allEnded } from '../objects/concurrency.js';
import type { DataMap } from '../objects/data.js';
import type { StepRun } from './action.js';
import type { PlacedComponent, StageBatch } from './placed-component.js';
import { mergeBatches } from './run.js';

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
  const firstStages = (await allEnded(starters.map(batchesOf))).flatMap((batches) => batches.slice(0, 1));
  await run.apply(mergeBatches(firstStages));
  const notAwaited: StageBatch[] = [];

  const deliver: (placed: PlacedComponent) => Promise<DataMap | undefined> = memoised(async (placed) => {
    await Promise.all(predecessorsOf(placed).map(deliver));
    const batches = await batchesOf(placed);
    for (const [index, batch] of batches.entries()) {
      if (index > 0) await awaitLive(batches.slice(0, index), run);
      if (!firstStages.includes(batch)) await run.apply(batch);
    }
    const { name, outputs } = placed.placement.component;
    if (!readAll && !awaitedNames.has(name) && outputs.length === 0) {
      notAwaited.push(...batches);
      return undefined;
    }
    const live = await awaitLive(batches, run);
    for (const output of outputs) {
      run.outputs.set(output.name, evaluateExpression(output.valueFrom, live, output.locate(['valueFrom'])));
    }
    return live;
  });

  const results = await allEnded(components.map(deliver));
  if (run.wait) await run.awaitHealth(mergeBatches(notAwaited).resources);
  return results;
}

/** Waits until the batches are healthy, and gives their live objects as a component's expressions read them. */
async function awaitLive(batches: readonly StageBatch[], run: StepRun): Promise<DataMap> {
  const live = await run.awaitHealth(mergeBatches(batches).resources);
  const rendered = batches.flatMap((batch) => batch.rendered);
  const objects = rendered.map(({ outputKey }, index) => [outputKey, live[index] ?? {}] as const);
  return {
    output: objects.find(([key]) => key === undefined)?.[1] ?? {},
    outputs: Object.fromEntries(objects.filter(([key]) => key !== undefined)),
  };
}
