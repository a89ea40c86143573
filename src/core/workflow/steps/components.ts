import pLimit from 'p-limit';
import { type Field, propertiesField } from '../../oam/application/field.js';
import type { Input, Placement, Policy } from '../../oam/application/model.js';
import { envPlacements, findEnv } from '../../oam/policies/env-binding.js';
import {
  placementsOf,
  policiesOfDeploy,
  policyPlacements,
  remainingPlacements,
} from '../../oam/policies/placements.js';
import { groupBy } from '../../objects/collections.js';
import { allEnded } from '../../objects/concurrency.js';
import type { Action, Outline, StepContext } from '../action.js';
import { type PlacedComponent, placeComponent } from '../placed-component.js';
import { rollOut } from '../rollout.js';
import { readCluster } from './fields.js';

const DEFAULT_PARALLELISM = 5;

export function applyComponent(properties: Field, context: StepContext): Action {
  const { step, oamApp, clusters, problems } = context;
  readCluster(properties.withKeys(['component', 'cluster', 'namespace']).get('cluster'), clusters);
  const placements = placementsOf(step, oamApp.application, clusters.select, problems);
  const components = placeComponents(placements, context, step.inputs);
  return {
    ...outlineOf(components),
    async perform(run) {
      const [live] = await rollOut(components, run, { readAll: step.outputs.length > 0 });
      return live;
    },
  };
}

export function applyRemaining(properties: Field, context: StepContext): Action {
  const exceptions = properties.withKeys(['exceptions']).get('exceptions');
  return deploying(remainingPlacements(exceptions, context.oamApp.application), context);
}

export function deployToEnv(properties: Field, context: StepContext): Action {
  const { application } = context.oamApp;
  // Components are always applied together, unless one depends on another.
  properties.withKeys(['env', 'policy', 'parallel']).get('parallel').flag();
  const env = findEnv(properties, application, context.problems);
  if (env) readCluster(env.get('placement').get('clusterSelector').get('name'), context.clusters);
  return deploying(env ? envPlacements(env, application) : [], context);
}

export function deploy(properties: Field, context: StepContext): Action {
  const { oamApp, clusters, problems } = context;
  properties.withKeys(['policies', 'auto', 'parallelism', 'ignoreTerraformComponent', 'inlinePolicies']);
  properties.get('ignoreTerraformComponent').flag();
  const policies = policiesOfDeploy(properties, oamApp.application);
  checkTopologies(policies, context);
  const placements = policyPlacements(policies, oamApp.application, clusters.select, problems);
  const action = deploying(placements, context, properties.get('parallelism').count(1));
  const needsApproval = properties.get('auto').flag() === false;
  return {
    ...action,
    async perform(run) {
      if (needsApproval) run.requireApproval('');
      return action.perform(run);
    },
  };
}

function deploying(
  placements: readonly Placement[],
  context: StepContext,
  parallelism = DEFAULT_PARALLELISM,
): Action {
  const limit = pLimit(parallelism);
  const components = placeComponents(placements, context);
  const places = groupBy(components, ({ placement }) =>
    JSON.stringify([placement.cluster, placement.namespace]),
  );
  return {
    ...outlineOf(components),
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

/** Reports the clusters that these policies name and the kubeconfig lacks. */
export function checkTopologies(policies: readonly Policy[], { clusters, problems }: StepContext): void {
  for (const policy of policies.filter(({ type }) => type === 'topology')) {
    const listed = propertiesField(policy, problems).get('clusters').items();
    for (const cluster of listed) readCluster(cluster, clusters);
  }
}

function placeComponents(
  placements: readonly Placement[],
  context: StepContext,
  stepInputs: readonly Input[] = [],
): PlacedComponent[] {
  // `local` and the name of its context are one place.
  const keyOf = ({ cluster, namespace, component, replicaKey }: Placement): string =>
    JSON.stringify([context.clusters.resolve(cluster), namespace, component.name, replicaKey]);
  const distinct = new Map(placements.map((placement) => [keyOf(placement), placement]));
  return Array.from(distinct.values(), (placement) => placeComponent(placement, context, { stepInputs }));
}

export function outlineOf(components: readonly PlacedComponent[]): Outline {
  return {
    placements: components.map(({ placement }) => placement),
    batches: components.flatMap(({ knownBatches }) => knownBatches ?? []),
    lateResources: components.flatMap(({ lateResources }) => lateResources ?? []),
    isOpenEnded: components.some(({ knownBatches }) => !knownBatches),
  };
}
