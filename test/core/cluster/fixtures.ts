import { uniqueName } from '../../support/cluster.js';
import { crd } from '../../support/crd.js';

export function configMap(namespace: string, name: string, data: Record<string, unknown> = {}) {
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, namespace }, data };
}

export function secret(namespace: string, name: string, stringData: Record<string, unknown>) {
  return { apiVersion: 'v1', kind: 'Secret', metadata: { name, namespace }, stringData };
}

export function deployment(namespace: string, name: string, container: object = {}) {
  const labels = { app: name };
  const template = { metadata: { labels }, spec: { containers: [{ name, image: 'nginx', ...container }] } };
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name, namespace },
    spec: { selector: { matchLabels: labels }, template },
  };
}

/** The definition of a kind Widget in a group of its own, and one such object. */
export function widgets(namespace: string) {
  const group = `${uniqueName('widgets')}.example.com`;
  const definition = crd(group, 'Widget');
  const widget = { apiVersion: `${group}/v1`, kind: 'Widget', metadata: { name: 'knob', namespace } };
  return { group, definition, widget };
}
