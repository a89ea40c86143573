import pLimit from 'p-limit';
import { type Field, propertiesField } from '../../../oam/application/field.js';
import type { Input, Placement } from '../../../oam/application/model.js';
import { placementsOf } from '../../../oam/policies/placements.js';
import { groupBy } from '../../../objects/collections.js';
import { allEnded } from '../../concurrency.js';
import type { Action, Reading } from '../action.js';
import { type Consignment, consignmentOf } from '../consignment.js';
import { rollOut } from '../rollout.js';
import { readCluster } from './fields.js';

const DEFAULT_PARALLELISM = 5;

export function applyComponent(properties: Field, reading: Reading): Action {
  readCluster(properties.withKeys(['component', 'cluster', 'namespace']).get('cluster'), reading.fleet);
  const consignments = consignmentsOf(reading, reading.step.inputs);
  return {
    ...outline(consignments),
    async perform(run) {
      const [live] = await rollOut(consignments, run, reading.step.outputs.length > 0);
      return live;
    },
  };
}

export function deploy(properties: Field, reading: Reading): Action {
  properties.withKeys(['policies', 'auto', 'parallelism', 'ignoreTerraformComponent']);
  properties.get('ignoreTerraformComponent').flag();
  checkTopologies(properties.get('policies').texts(), reading);
  const limit = pLimit(properties.get('parallelism').count(1) ?? DEFAULT_PARALLELISM);
  const consignments = consignmentsOf(reading);
  const places = groupBy(consignments, ({ placement }) =>
    JSON.stringify([placement.cluster, placement.namespace]),
  );
  return {
    ...outline(consignments),
    approval: properties.get('auto').flag() === false ? '' : undefined,
    async perform(run) {
      // Each place has its own values of the components' outputs. Later steps see those of the last.
      const runs = Array.from(places.values(), (here) => ({ here, outputs: new Map(run.outputs) }));
      await allEnded(
        runs.map(({ here, outputs }) =>
          rollOut(here, { ...run, outputs, apply: (shipment) => limit(() => run.apply(shipment)) }),
        ),
      );
      for (const { outputs } of runs) for (const [name, value] of outputs) run.outputs.set(name, value);
      return undefined;
    },
  };
}

function checkTopologies(names: readonly string[], { oamApp, fleet, problems }: Reading): void {
  for (const policy of oamApp.application.policies) {
    if (policy.type !== 'topology' || !names.includes(policy.name)) continue;
    for (const cluster of propertiesField(policy, problems).get('clusters').items())
      readCluster(cluster, fleet);
  }
}

function consignmentsOf(reading: Reading, stepInputs: readonly Input[] = []): Consignment[] {
  const { step, oamApp, fleet, problems } = reading;
  const placements = placementsOf(step, oamApp.application, fleet.select, problems);
  // `local` and the name of its context are one place.
  const keyOf = ({ cluster, namespace, component, replicaKey }: Placement): string =>
    JSON.stringify([fleet.resolve(cluster), namespace, component.name, replicaKey]);
  const distinct = new Map(placements.map((placement) => [keyOf(placement), placement]));
  return Array.from(distinct.values(), (placement) => consignmentOf(placement, stepInputs, reading));
}

function outline(consignments: readonly Consignment[]): Omit<Action, 'perform'> {
  return {
    placements: consignments.map(({ placement }) => placement),
    foreseen: consignments.flatMap(({ foreseen }) => foreseen ?? []),
    guesses: consignments.flatMap(({ guess }) => guess ?? []),
    isOpenEnded: consignments.some(({ foreseen }) => !foreseen),
  };
}
