import { writeYamlStream } from '../../../src/core/objects/yaml/write.js';

export function object(kind: string, name: string, rest = {}, metadata = {}) {
  return { apiVersion: 'v1', kind, metadata: { name, ...metadata }, ...rest };
}

export function deployment(name: string, envFrom: object[], metadata = {}) {
  const labels = { app: name };
  const template = {
    metadata: { labels },
    spec: { containers: [{ name: 'main', image: 'nginx', envFrom }] },
  };
  const spec = { selector: { matchLabels: labels }, template };
  return { ...object('Deployment', name, { spec }, { labels, ...metadata }), apiVersion: 'apps/v1' };
}

export function ownedBy(kind: string, name: string) {
  return { ownerReferences: [{ apiVersion: 'v1', kind, name, uid: name }] };
}

/** A Service before a Deployment, which shares a Secret with a broken one; and a ConfigMap that nothing uses. */
export const APP = writeYamlStream([
  object('Secret', 'db', { stringData: { password: 'hunter2' } }),
  deployment('web', [{ secretRef: { name: 'db' } }, { configMapRef: { name: 'settings' } }]),
  deployment('worker', [{ secretRef: { name: 'db' } }, { configMapRef: { name: 'absent' } }]),
  object('Service', 'web', { spec: { selector: { app: 'web' }, ports: [{ port: 80 }] } }),
  object('ConfigMap', 'settings'),
  object('ConfigMap', 'spare', {}, { namespace: 'staging' }),
]);

/** The number of the first line of `APP` that holds the text. */
export function lineOf(text: string) {
  return APP.split('\n').findIndex((line) => line.includes(text)) + 1;
}
