import { uniqueBy } from '../../objects/collections.js';
import type { Problem } from '../../objects/errors.js';
import { didYouMean } from '../../objects/suggest.js';
import { readUsage } from '../application/entries.js';
import { type Field, propertiesField } from '../application/field.js';
import {
  type Application,
  type Component,
  LOCAL_CLUSTER,
  type Placement,
  type Policy,
  type WorkflowStep,
} from '../application/model.js';
import { parseType } from '../definitions/versions.js';
import { envPlacements, findEnv } from './env-binding.js';
import { applyOverride, selectComponents } from './override.js';

/** The names of the clusters that have all these labels. */
export type SelectClusters = (labels: Readonly<Record<string, string>>) => readonly string[];

const LABEL_ADVICE =
  'Label kubeconfig contexts with the extension keelson.dev/labels, name them under clusters, or set allowEmpty.';

type Place = Pick<Placement, 'cluster' | 'namespace'>;
type Replica = Pick<Placement, 'component' | 'replicaKey'>;

/** What a built-in step applies, and where. A step that is a CUE template has to be evaluated to tell. */
export function placementsOf(
  step: WorkflowStep,
  application: Application,
  selectClusters: SelectClusters,
  problems: Problem[],
): Placement[] {
  const properties = propertiesField(step, problems);
  switch (parseType(step.type).name) {
    case 'apply-component':
      return componentPlacement(properties, application);
    case 'apply-application':
    case 'apply-application-in-parallel':
    case 'apply-remaining':
      return remainingPlacements(properties.get('exceptions'), application);
    case 'deploy2env': {
      const env = findEnv(properties, application, problems);
      return env ? envPlacements(env, application) : [];
    }
    case 'deploy': {
      const policies = policiesOfDeploy(properties, application);
      return policyPlacements(policies, application, selectClusters, problems);
    }
    default:
      return [];
  }
}

/** The policies that a `deploy` step names, then those that it holds itself. */
export function policiesOfDeploy(properties: Field, application: Application): Policy[] {
  const inline = properties.get('inlinePolicies').maps(['name', 'type', 'properties']);
  return [
    ...namedPolicies(properties.get('policies'), application),
    ...inline.map((entry) => ({ name: entry.get('name').text() ?? '', ...readUsage(entry) })),
  ];
}

/** Places all components except the excluded ones in the app's own cluster and namespace. */
export function remainingPlacements(exceptions: Field, { components }: Application): Placement[] {
  const excepted = new Set(selectComponents(exceptions, components));
  const remaining = components.filter((component) => !excepted.has(component));
  return remaining.map((component) => ({ component, cluster: LOCAL_CLUSTER }));
}

/** Where `topology`, `override` and `replication` policies put the components. */
export function policyPlacements(
  policies: readonly Policy[],
  application: Application,
  selectClusters: SelectClusters,
  problems: Problem[],
): Placement[] {
  const ofType = (type: string): Policy[] => policies.filter((policy) => policy.type === type);
  const topologies = ofType('topology').map((policy) => propertiesField(policy, problems));
  const replications = ofType('replication').map((policy) => propertiesField(policy, problems));
  const components = ofType('override').reduce(
    (overridden, policy) => applyOverride(policy, overridden, problems),
    application.components,
  );
  const replicas = replicate(replications, components);
  return placesOf(topologies, selectClusters).flatMap((place) => {
    return replicas.map((replica) => ({ ...place, ...replica }));
  });
}

function componentPlacement(properties: Field, { components }: Application): Placement[] {
  const field = properties.get('component');
  const name = field.requiredText();
  const component = components.find((candidate) => candidate.name === name);
  if (!component) {
    const known = components.map((candidate) => candidate.name);
    if (name) field.reject(`is "${name}", which is no component`, didYouMean(name, known));
    return [];
  }
  const cluster = properties.get('cluster').text() || LOCAL_CLUSTER;
  return [{ component, cluster, namespace: properties.get('namespace').text() || undefined }];
}

export function namedPolicies(names: Field, { policies }: Application): Policy[] {
  return names.items().flatMap((item) => {
    const name = item.requiredText();
    const policy = policies.find((candidate) => candidate.name === name);
    if (name && !policy) {
      const known = policies.map((candidate) => candidate.name);
      const next = didYouMean(name, known) ?? 'Add it to spec.policies, or add its Policy object with -f.';
      item.reject(`is "${name}", which is no policy`, next);
    }
    return policy ?? [];
  });
}

export function placesOf(topologies: readonly Field[], selectClusters: SelectClusters): Place[] {
  if (topologies.length === 0) return [{ cluster: LOCAL_CLUSTER }];
  const places = topologies.flatMap((topology) => {
    topology.withKeys(['clusters', 'clusterLabelSelector', 'clusterSelector', 'namespace', 'allowEmpty']);
    const namespace = topology.get('namespace').text() || undefined;
    return clustersOf(topology, selectClusters).map((cluster) => ({ cluster, namespace }));
  });
  return uniqueBy(places, JSON.stringify);
}

function clustersOf(topology: Field, selectClusters: SelectClusters): readonly string[] {
  const names = topology.get('clusters');
  const choices = [names, topology.get('clusterLabelSelector'), topology.get('clusterSelector')];
  const choice = choices.find(({ isPresent }) => isPresent);
  if (!choice) return [LOCAL_CLUSTER];
  const clusters = choice === names ? names.texts() : selectClusters(choice.textMap());
  if (clusters.length === 0 && !topology.get('allowEmpty').flag()) {
    if (choice === names)
      choice.reject('gives no cluster', 'Name kubeconfig contexts there, or set allowEmpty.');
    else choice.reject(`matches no cluster: ${describeLabels(choice.textMap())}`, LABEL_ADVICE);
  }
  return clusters;
}

export function describeLabels(labels: Readonly<Record<string, string>>): string {
  const pairs = Object.entries(labels).map(([key, value]) => `${key}=${value}`);
  return pairs.join(',') || '*';
}

function replicate(replications: readonly Field[], components: readonly Component[]): Replica[] {
  const keysByComponent = new Map<Component, string[]>();
  for (const replication of replications) {
    const selector = replication.withKeys(['keys', 'selector']).get('selector');
    const keys = replication.get('keys');
    if (!keys.isPresent) keys.reject('is missing', 'List one key for each copy.');
    const names = keys.texts();
    for (const component of selector.isPresent ? selectComponents(selector, components) : components) {
      keysByComponent.set(component, names);
    }
  }
  return components.flatMap((component) => {
    const keys = keysByComponent.get(component);
    return keys ? keys.map((replicaKey) => ({ component, replicaKey })) : [{ component }];
  });
}
