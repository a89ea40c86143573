import pLimit from 'p-limit';
import { type Field, propertiesField } from '../../oam/application/field.js';
import type { Input, Placement } from '../../oam/application/model.js';
import { placementsOf } from '../../oam/policies/placements.js';
import { groupBy } from '../../objects/collections.js';
import { allEnded } from '../../objects/concurrency.js';
import type { Action, StepContext } from '../action.js';
import { type PlacedComponent, placeComponent } from '../placed-component.js';
import { rollOut } from '../rollout.js';
import { readCluster } from './fields.js';

const DEFAULT_PARALLELISM = 5;

export function applyComponent(properties: Field, context: StepContext): Action {
  readCluster(properties.withKeys(['component', 'cluster', 'namespace']).get('cluster'), context.clusters);
  const components = placeComponents(context, context.step.inputs);
  return {
    ...outline(components),
    async perform(run) {
      const [live] = await rollOut(components, run, { readAll: context.step.outputs.length > 0 });
      return live;
    },
  };
}

export function deploy(properties: Field, context: StepContext): Action {
  properties.withKeys(['policies', 'auto', 'parallelism', 'ignoreTerraformComponent']);
  properties.get('ignoreTerraformComponent').flag();
  checkTopologies(properties.get('policies').texts(), context);
  const limit = pLimit(properties.get('parallelism').count(1) ?? DEFAULT_PARALLELISM);
  const components = placeComponents(context);
  const places = groupBy(components, ({ placement }) =>
    JSON.stringify([placement.cluster, placement.namespace]),
  );
  return {
    ...outline(components),
    approval: properties.get('auto').flag() === false ? '' : undefined,
    async perform(run) {
      // Each place has its own values of the components' outputs. Later steps see those of the last.
      const runs = Array.from(places.values(), (here) => ({ here, outputs: new Map(run.outputs) }));
      await allEnded(
        runs.map(({ here, outputs }) =>
          rollOut(here, { ...run, outputs, apply: (batch) => limit(() => run.apply(batch)) }),
        ),
      );
      for (const { here, outputs } of runs) {
        // The rest of the copy may be older than what other steps have set since.
        const own = here.flatMap(({ placement }) => placement.component.outputs);
        for (const { name } of own) run.outputs.set(name, outputs.get(name));
      }
      return undefined;
    },
  };
}

function checkTopologies(names: readonly string[], { oamApp, clusters, problems }: StepContext): void {
  for (const policy of oamApp.application.policies) {
    if (policy.type !== 'topology' || !names.includes(policy.name)) continue;
    const listed = propertiesField(policy, problems).get('clusters').items();
    for (const cluster of listed) readCluster(cluster, clusters);
  }
}

function placeComponents(context: StepContext, stepInputs: readonly Input[] = []): PlacedComponent[] {
  const { step, oamApp, clusters, problems } = context;
  const placements = placementsOf(step, oamApp.application, clusters.select, problems);
  // `local` and the name of its context are one place.
  const keyOf = ({ cluster, namespace, component, replicaKey }: Placement): string =>
    JSON.stringify([clusters.resolve(cluster), namespace, component.name, replicaKey]);
  const distinct = new Map(placements.map((placement) => [keyOf(placement), placement]));
  return Array.from(distinct.values(), (placement) => placeComponent(placement, stepInputs, context));
}

function outline(components: readonly PlacedComponent[]): Omit<Action, 'perform'> {
  return {
    placements: components.map(({ placement }) => placement),
    batches: components.flatMap(({ knownBatches }) => knownBatches ?? []),
    lateResources: components.flatMap(({ lateResources }) => lateResources ?? []),
    isOpenEnded: components.some(({ knownBatches }) => !knownBatches),
  };
}
