import { isDeepStrictEqual } from 'node:util';
import { readUsage, traitEntries } from '../../oam/application/entries.js';
import { type Field, propertiesField } from '../../oam/application/field.js';
import { type Application, type Component, LOCAL_CLUSTER } from '../../oam/application/model.js';
import { componentSpec } from '../../oam/application/write.js';
import { namedPolicies, placesOf } from '../../oam/policies/placements.js';
import type { RenderedObject } from '../../oam/render/types.js';
import { concurrently } from '../../objects/concurrency.js';
import { stringAt } from '../../objects/data.js';
import type { KubeObject } from '../../objects/object.js';
import { HOME_CLUSTER } from '../../objects/resource.js';
import type { Outline, StepContext, StepRun, StepType } from '../action.js';
import { placeComponent } from '../placed-component.js';
import { rollOut } from '../rollout.js';
import { checkTopologies, outlineOf } from '../steps/components.js';
import { readCluster } from '../steps/fields.js';
import { refOf } from './kube.js';
import { giving, type Operation } from './operation.js';

export const loadComponents: Operation = {
  read(_, { oamApp }) {
    const { components } = oamApp.application;
    return giving({ value: new Map(components.map((each) => [each.name, componentSpec(each)])) });
  },
};

export const loadPolicies: Operation = {
  read(_, { oamApp }) {
    const { policies } = oamApp.application;
    return giving({
      value: new Map(policies.map(({ name, type, properties }) => [name, { name, type, properties }])),
    });
  },
};

export const applyComponent: Operation = {
  read(args, context) {
    readCluster(args.get('cluster'), context.clusters);
    const placement = {
      component: readComponent(args.get('value'), context.oamApp.application),
      cluster: args.get('cluster').text() || LOCAL_CLUSTER,
      namespace: args.get('namespace').text() || undefined,
    };
    // Its error has been reported.
    if (!placement.component.type) return giving({});
    const revise = ({ object, outputKey }: RenderedObject): KubeObject =>
      context.patched(
        object,
        outputKey === undefined ? ['patch', 'workload'] : ['patch', 'traits', outputKey],
      );
    const components = [placeComponent(placement, context, { revise })];
    const waitsForHealth = args.get('waitHealthy').flag() ?? true;
    return {
      ...outlineOf(components),
      async perform(run) {
        const [live] = await rollOut(components, waitsForHealth ? run : withoutWaits(run), { readAll: true });
        return live;
      },
    };
  },
  outline: (draft, context) => lateComponents(context, stringAt(draft, ['value', 'name'])),
};

/** The operation that does what a step of this type does. */
export function deployment(read: StepType): Operation {
  return { read, outline: (_, context) => lateComponents(context) };
}

/** The places that `topology` policies give. With no policy, that is the local cluster. */
export const topologyPlacements: Operation = {
  read(args, context) {
    const { oamApp, clusters, problems } = context;
    const policies = namedPolicies(args.get('policies'), oamApp.application);
    checkTopologies(policies, context);
    const topologies = policies.filter(({ type }) => type === 'topology');
    const places = placesOf(
      topologies.map((policy) => propertiesField(policy, problems)),
      clusters.select,
    );
    return giving({ placements: places.map(({ cluster, namespace = '' }) => ({ cluster, namespace })) });
  },
};

/** As for a label selector, only the contexts that have labels count, and not every one in the kubeconfig. */
export const listClusters: Operation = {
  read: (_, { clusters }) => giving({ outputs: { clusters: clusters.select({}) } }),
};

/** One of the app's components, which the template may have changed, or a new one. */
function readComponent(value: Field, { components }: Application): Component {
  const name = value.get('name').requiredText();
  const own = components.find((component) => component.name === name);
  if (own && isDeepStrictEqual(componentSpec(own), value.value)) return own;
  const owned = value.ownedBy({ component: name });
  const traits = traitEntries(owned.get('traits'), 'type').map((trait) => readUsage(trait));
  return { name, dependsOn: [], inputs: [], outputs: [], ...own, ...readUsage(owned), traits };
}

function lateComponents({ oamApp }: StepContext, name?: string): Outline {
  const names = name ? [name] : oamApp.application.components.map((component) => component.name);
  return { lateResources: names.map((component) => ({ component })) };
}

/** Reads the live objects as they are, where `run` would wait for them to be healthy. */
function withoutWaits(run: StepRun): StepRun {
  return {
    ...run,
    awaitHealth: (resources) =>
      concurrently(resources, async ({ cluster = HOME_CLUSTER, source }) => {
        return (await run.cluster(cluster)).get(refOf(source.object));
      }),
  };
}
