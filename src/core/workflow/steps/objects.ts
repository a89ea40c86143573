import type { Field } from '../../oam/application/field.js';
import { stringifyJson } from '../../objects/json.js';
import type { KubeObject } from '../../objects/object.js';
import type { FieldPath, Origin } from '../../objects/origin.js';
import type { Action, StepContext } from '../action.js';
import { readCluster } from './fields.js';

const DOCKER_HUB = 'https://index.docker.io/v1/';

export function applyObject(properties: Field, context: StepContext): Action {
  const value = properties.withKeys(['value', 'cluster']).get('value');
  if (!value.isPresent) {
    value.reject('is missing', 'Write the object there.');
    return { lateResources: [{}], perform: async () => undefined };
  }
  const metadata = value.get('metadata');
  const object = {
    ...value.map(),
    apiVersion: value.get('apiVersion').requiredText(),
    kind: value.get('kind').requiredText(),
    metadata: {
      ...metadata.map(),
      name: metadata.get('name').requiredText(),
      namespace: metadata.get('namespace').text(),
      labels: metadata.get('labels').textMap(),
    },
  };
  return applying(object, properties, context, value.locate);
}

export function exportToConfig(properties: Field, context: StepContext): Action {
  properties.withKeys(['configName', 'data', 'namespace', 'cluster']);
  const object = {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: {
      name: properties.get('configName').requiredText(),
      namespace: properties.get('namespace').text(),
    },
    data: properties.get('data').textMap(),
  };
  return applying(object, properties, context, properties.locate);
}

export function exportToSecret(properties: Field, context: StepContext): Action {
  properties.withKeys(['secretName', 'data', 'type', 'namespace', 'cluster', 'kind', 'dockerRegistry']);
  const isForDocker = properties.get('kind').oneOf(['generic', 'docker-registry']) === 'docker-registry';
  const registry = properties.get('dockerRegistry');
  const login = isForDocker && registry.isPresent ? { '.dockerconfigjson': dockerConfig(registry) } : {};
  const object = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: {
      name: properties.get('secretName').requiredText(),
      namespace: properties.get('namespace').text(),
    },
    type: properties.get('type').text() ?? (isForDocker ? 'kubernetes.io/dockerconfigjson' : undefined),
    stringData: { ...properties.get('data').textMap(), ...login },
  };
  return applying(object, properties, context, properties.locate);
}

function dockerConfig(registry: Field): string {
  registry.withKeys(['username', 'password', 'server']);
  const username = registry.get('username').requiredText();
  const password = registry.get('password').requiredText();
  const auth = Buffer.from(`${username}:${password}`).toString('base64');
  return stringifyJson({
    auths: { [registry.get('server').text() || DOCKER_HUB]: { username, password, auth } },
  });
}

/** The step does not wait for health, since a claim, say, is bound only once a later step uses it. */
function applying(
  written: KubeObject,
  properties: Field,
  { oamApp, policies, clusters, step }: StepContext,
  locate: (path: FieldPath) => Origin,
): Action {
  const { name, namespace } = oamApp.application;
  const labels = { ...written.metadata.labels, 'app.oam.dev/name': name, 'app.oam.dev/namespace': namespace };
  const metadata = { ...written.metadata, namespace: written.metadata.namespace || namespace, labels };
  const object = { ...written, metadata };
  const resource = {
    source: { object, origin: step.locate(), locate },
    cluster: readCluster(properties.get('cluster'), clusters),
    policy: policies.policyOf(object),
  };
  const batch = { resources: [resource], healthChecks: [] };
  return {
    batches: [batch],
    async perform(run) {
      await run.apply(batch);
      return undefined;
    },
  };
}
