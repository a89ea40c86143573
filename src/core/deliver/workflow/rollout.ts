import { prerequisitesOf } from '../../oam/application/dependencies.js';
import { evaluateExpression } from '../../oam/expressions.js';
import { groupBy, memoised } from '../../objects/collections.js';
import type { DataMap } from '../../objects/data.js';
import { allEnded } from '../concurrency.js';
import type { Target } from '../target.js';
import type { StepRun } from './action.js';
import type { Consignment, StagedShipment } from './consignment.js';

/**
 * Applies components at one place, each once those that it waits for are healthy. With `readsAll`, gives
 * the live `output` and `outputs` of each.
 */
export async function rollOut(
  consignments: readonly Consignment[],
  run: StepRun,
  readsAll = false,
): Promise<(DataMap | undefined)[]> {
  const byName = groupBy(consignments, ({ placement }) => placement.component.name);
  const prerequisites = prerequisitesOf(consignments.map(({ placement }) => placement.component));
  const awaitedNames = new Set([...prerequisites.values()].flat());
  const predecessorsOf = ({ placement }: Consignment): Consignment[] =>
    (prerequisites.get(placement.component.name) ?? []).flatMap((name) => byName.get(name) ?? []);

  // Those that wait for nothing start as one batch, so that the graph orders namespaces and CRDs before their users.
  const starters = consignments.filter((consignment) => predecessorsOf(consignment).length === 0);
  const shipmentsOf = memoised((consignment: Consignment) => consignment.shipments(run.outputs));
  const applied = await applyTogether(
    starters.flatMap((starter) => shipmentsOf(starter).slice(0, 1)),
    run,
  );
  const unwatched: Target[] = [];

  const deliver: (consignment: Consignment) => Promise<DataMap | undefined> = memoised(
    async (consignment) => {
      await Promise.all(predecessorsOf(consignment).map(deliver));
      const shipments = shipmentsOf(consignment);
      const targets: Target[] = [];
      for (const shipment of shipments) {
        if (targets.length > 0) await run.awaitHealth(targets);
        targets.push(...(applied.get(shipment) ?? (await run.apply(shipment))));
      }
      const { name, outputs } = consignment.placement.component;
      if (!readsAll && !awaitedNames.has(name) && outputs.length === 0) {
        unwatched.push(...targets);
        return undefined;
      }
      const live = await awaitLive(shipments, targets, run);
      for (const output of outputs) {
        run.outputs.set(
          output.name,
          evaluateExpression(output.valueFrom, live, output.locate(['valueFrom'])),
        );
      }
      return live;
    },
  );

  const results = await allEnded(consignments.map(deliver));
  if (run.mustWait) await run.awaitHealth(unwatched);
  return results;
}

async function applyTogether(
  shipments: readonly StagedShipment[],
  run: StepRun,
): Promise<Map<StagedShipment, Target[]>> {
  const targets = await run.apply({
    objects: shipments.flatMap(({ objects }) => objects),
    checks: shipments.flatMap(({ checks }) => checks),
  });
  const remaining = [...targets];
  return new Map(shipments.map((shipment) => [shipment, remaining.splice(0, shipment.objects.length)]));
}

/** `targets` are those of the shipments' objects, in the same order. */
async function awaitLive(
  shipments: readonly StagedShipment[],
  targets: readonly Target[],
  run: StepRun,
): Promise<DataMap> {
  const live = await run.awaitHealth(targets);
  const keys = shipments.flatMap(({ rendered }) => rendered.map(({ outputKey }) => outputKey));
  const objects = targets.map((target, index) => [keys[index], live.get(target.key) ?? {}] as const);
  return {
    output: objects.find(([key]) => key === undefined)?.[1] ?? {},
    outputs: Object.fromEntries(objects.filter(([key]) => key !== undefined)),
  };
}
