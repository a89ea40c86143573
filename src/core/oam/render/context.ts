import { type DataMap, stringAt } from '../../objects/data.js';
import { type Application, LOCAL_CLUSTER, type Placement } from '../application/model.js';
import { componentSpec } from '../application/write.js';
import { contentHash, withSortedKeys } from './canonical.js';
import type { ClusterVersion } from './types.js';

/** What templates see when no cluster is asked. */
const ASSUMED_VERSION: ClusterVersion = {
  major: '1',
  minor: 34,
  gitVersion: 'v1.34.0',
  platform: 'linux/amd64',
};

/** The `context` of a template. */
export interface Context extends DataMap {
  name: string;
  appName: string;
  appRevision: string;
  namespace: string;
}

/** The part of the context that all components share. `name` is the app's until a component or policy gives its own. */
export function appContext(application: Application, clusterVersion = ASSUMED_VERSION): Context {
  const { name, namespace, labels, annotations, components } = application;
  return {
    name,
    appName: name,
    namespace,
    // The revision is fixed, as in KubeVela's dry run. A real one would change every object that uses it, on every
    // release.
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

/** Whether a type such as `worker@v1` takes the highest version under it. */
export function hasAutoUpdate(context: Context): boolean {
  return stringAt(context, ['appAnnotations', 'app.oam.dev/autoUpdate']) === 'true';
}

export function componentContext(shared: Context, placement: Placement): Context {
  const { component, cluster, namespace = shared.namespace, replicaKey = '' } = placement;
  return {
    ...shared,
    name: component.name,
    namespace,
    cluster,
    replicaKey,
    config: component.config,
    revision: () => contentHash(componentSpec(component)),
    parameter: withSortedKeys(component.properties),
  };
}
