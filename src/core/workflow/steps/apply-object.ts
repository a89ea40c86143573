import type { Field } from '../../oam/application/field.js';
import { groupOf, type KubeObject, type SourcedObject } from '../../objects/object.js';
import type { Resource } from '../../objects/resource.js';
import { Scopes } from '../../objects/scope.js';
import type { Action, StepContext } from '../action.js';
import { readCluster } from './fields.js';

/** The step does not wait for health, since a claim, say, is bound only once a later step uses it. */
export function applyObject(properties: Field, context: StepContext): Action {
  const value = properties.withKeys(['value', 'cluster']).get('value');
  if (!value.isPresent) {
    value.reject('is missing', 'Write the object there.');
    return { lateResources: [{}], perform: async () => undefined };
  }
  const object = readObject(value, context.oamApp.application.namespace);
  const cluster = readCluster(properties.get('cluster'), context.clusters);
  const batch = { resources: [stepResource(object, cluster, context, value.locate)], healthChecks: [] };
  return {
    batches: [batch],
    async perform(run) {
      await run.apply(batch);
      return undefined;
    },
  };
}

export function readObject(value: Field, defaultNamespace: string): KubeObject {
  const apiVersion = value.get('apiVersion').requiredText();
  const kind = value.get('kind').requiredText();
  const written = value.get('metadata');
  const metadata = {
    ...written.map(),
    name: written.get('name').requiredText(),
    labels: written.get('labels').textMap(),
  };
  const namespace = written.get('namespace').text() || defaultNamespace;
  const isClusterScoped = new Scopes().isClusterScoped(groupOf(apiVersion), kind);
  return {
    ...value.map(),
    apiVersion,
    kind,
    metadata: isClusterScoped ? metadata : { ...metadata, namespace },
  };
}

/** An object that a step makes, with the app's labels and under its policies. */
export function stepResource(
  written: KubeObject,
  cluster: string,
  { oamApp, policies, step }: StepContext,
  locate?: SourcedObject['locate'],
): Resource {
  const { name, namespace } = oamApp.application;
  const labels = { ...written.metadata.labels, 'app.oam.dev/name': name, 'app.oam.dev/namespace': namespace };
  const object = { ...written, metadata: { ...written.metadata, labels } };
  return { source: { object, origin: step.locate(), locate }, cluster, policy: policies.policyOf(object) };
}
