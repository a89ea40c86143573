import { type DataMap, isMap } from '../../objects/data.js';
import { digestOf } from '../../objects/digest.js';
import { type Application, LOCAL_CLUSTER, type Placement } from '../application/model.js';
import { componentSpec } from '../application/write.js';
import type { ClusterVersion } from './types.js';

/** What templates see when no cluster is asked. */
const ASSUMED_VERSION: ClusterVersion = {
  major: '1',
  minor: 34,
  gitVersion: 'v1.34.0',
  platform: 'linux/amd64',
};
const HASH_LENGTH = 10;

/** The `context` of a template. */
export interface Context extends DataMap {
  name: string;
  appName: string;
  appRevision: string;
  namespace: string;
}

/** What is the same for all components. `name` is the app's until a component or policy gives its own. */
export function appContext(application: Application, clusterVersion = ASSUMED_VERSION): Context {
  const { name, namespace, labels, annotations, components } = application;
  return {
    name,
    appName: name,
    namespace,
    // As in KubeVela's dry run. A real revision would change every object that holds it, on every release.
    appRevision: '',
    appRevisionNum: 0,
    appLabels: labels,
    appAnnotations: annotations,
    components: components.map(componentSpec),
    cluster: LOCAL_CLUSTER,
    clusterVersion,
    workflowName: annotations['app.oam.dev/workflowName'] ?? '',
    publishVersion: annotations['app.oam.dev/publishVersion'] ?? '',
  };
}

export function componentContext(shared: Context, placement: Placement): Context {
  const { component, cluster, namespace = shared.namespace, replicaKey = '' } = placement;
  return {
    ...shared,
    name: component.name,
    namespace,
    cluster,
    replicaKey,
    revision: () => contentHash(componentSpec(component)),
    parameter: withSortedKeys(component.properties),
  };
}

/**
 * KubeVela passes properties through Go's JSON, so a template that loops over a map sees it sorted as text.
 * A plain object would put keys such as "80" first, in numeric order.
 */
export function withSortedKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withSortedKeys);
  if (!isMap(value)) return value;
  const keys = Object.keys(value).sort();
  return new Map(keys.map((key) => [key, withSortedKeys(value[key])]));
}

export function contentHash(data: unknown): string {
  const json = JSON.stringify(withSortedKeys(data), (_, part) =>
    part instanceof Map ? { map: [...part] } : part,
  );
  return digestOf('sha256', json).toString('hex').slice(0, HASH_LENGTH);
}
