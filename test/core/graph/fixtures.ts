import { type CheckOptions, runChecks } from '../../../src/core/checks/run.js';
import { Graph, type GraphOptions } from '../../../src/core/graph/store/graph.js';
import { layOver } from '../../../src/core/graph/store/overlay.js';
import type { KubeObject } from '../../../src/core/objects/object.js';
import { Scopes } from '../../../src/core/objects/scope.js';

type Fields = Record<string, unknown>;

/** `type` is `Kind.group`, and `name` is `name` or `namespace/name`. */
export function make(type: string, name: string, { metadata, ...fields }: Fields = {}): KubeObject {
  const [kind, ...group] = type.split('.');
  const [own, namespace] = name.split('/').reverse();
  const apiVersion = group.length > 0 ? `${group.join('.')}/v1` : 'v1';
  return { apiVersion, kind, metadata: { name: own, namespace, ...(metadata as Fields) }, ...fields };
}

export function template(spec: Fields = {}, labels: Fields = { app: 'web' }) {
  return { metadata: { labels }, spec: { containers: [{ name: 'main' }], ...spec } };
}

export function deployment(name: string, spec?: Fields, labels?: Fields) {
  return make('Deployment.apps', name, { spec: { template: template(spec, labels) } });
}

export function service(name: string, selector?: Fields, ports: Fields[] = [{ name: 'http', port: 80 }]) {
  return make('Service', name, { spec: { selector, ports } });
}

export function ingress(name: string, backend: string, port: Fields = { number: 80 }) {
  const rules = [{ http: { paths: [{ backend: { service: { name: backend, port } } }] } }];
  return make('Ingress.networking.k8s.io', name, { spec: { rules } });
}

/** The part of a pod's spec that reads one key into the environment. */
export function reads(kind: 'secret' | 'configMap', name: string, key: string, more?: Fields) {
  return { containers: [{ env: [{ name: 'X', valueFrom: { [`${kind}KeyRef`]: { name, key, ...more } } }] }] };
}

export function ownedBy({ apiVersion, kind, metadata }: KubeObject) {
  return { ownerReferences: [{ apiVersion, kind, name: metadata.name, controller: true }] };
}

export function sourced(object: KubeObject) {
  return { object, origin: { file: 'app.yaml' } };
}

export function graphOf(objects: KubeObject[], options?: GraphOptions) {
  const graph = new Graph({ scopes: new Scopes(objects), ...options });
  layOver(graph, objects.map(sourced));
  return graph;
}

/** As read from a cluster, where the kinds in `unread` were forbidden. */
export function liveGraphOf(objects: KubeObject[], unread: string[] = []) {
  const graph = new Graph();
  graph.setCoverage({ covers: (_group, kind) => !unread.includes(kind) });
  for (const object of objects) {
    const namespace = graph.addressOf(object).namespace;
    graph.upsert(sourced({ ...object, metadata: { ...object.metadata, namespace } }), { live: true });
  }
  return graph;
}

export function short(text: string) {
  return text.replaceAll('default/', '');
}

/** Leaves out the account that every pod has. */
export function edgesOf(graph: Graph) {
  const edges = graph.edges().filter(({ to }) => !to.endsWith('/ServiceAccount/default'));
  return edges.map(({ from, type, to }) => short(`${from} ${type} ${to}`));
}

export function checkReferences(graph: Graph, options?: CheckOptions) {
  return runChecks(graph, { only: ['references'], ...options });
}

export async function errorsOf(graph: Graph) {
  const errors = (await checkReferences(graph)).findings.filter(({ severity }) => severity === 'error');
  return errors.map(({ code, target, part }) =>
    short([code.slice('graph/'.length), target, part].join(' ').trim()),
  );
}

/** What some checks find, each as `severity code holder`, then the part if there is one. */
export async function findingsOf(objects: KubeObject[], options?: CheckOptions) {
  const { findings } = await runChecks(graphOf(objects), options);
  return findings.map(({ severity, code, holder, part }) =>
    short([severity, code, holder, part].join(' ').trim()),
  );
}

/** A Deployment with the label `app=NAME` and one container. */
export function app(name: string, container: Fields = {}, spec?: Fields) {
  return deployment(
    name,
    { containers: [{ name: 'main', ...container }], ...spec },
    { app: name.split('/').at(-1) },
  );
}
