import { getOwn, isMap, listAt, stringAt, textOf, valueAt } from '../../objects/data.js';
import type { FieldPath } from '../../objects/origin.js';
import { kindKey } from '../ids.js';
import type { GraphNode } from '../types.js';

const ANY_HOST = '*';

/** One host and path that an Ingress, an HTTPRoute or an OpenShift Route serves. */
export interface Route {
  /** What takes the traffic in: an ingress class or a Gateway. Routes compete only within one. */
  readonly entry: string;
  /** `*` for every host. */
  readonly host: string;
  readonly path: string;
  readonly pathType: string;
  /** What else a request must have, such as headers. Absent if the host and path are enough. */
  readonly condition?: string;
  readonly backends: readonly RouteBackend[];
  readonly field: FieldPath;
}

export interface RouteBackend {
  readonly namespace: string;
  readonly name: string;
  /** The number or name of a port of the Service. */
  readonly port?: string;
}

const READERS: Readonly<Record<string, (node: GraphNode) => Route[]>> = {
  'Ingress.networking.k8s.io': ingressRoutes,
  'HTTPRoute.gateway.networking.k8s.io': httpRoutes,
  'Route.route.openshift.io': (node) => [openShiftRoute(node)],
};

export const ROUTE_KINDS = Object.keys(READERS);

export function routesOf(node: GraphNode): Route[] {
  return getOwn(READERS, kindKey(node))?.(node) ?? [];
}

/** Annotations with which an Ingress takes only some of the requests for its paths. */
const CONDITIONAL = /\/(canary|conditions\..+|skipper-predicate|router\.entrypoints|listen-ports)$/;
/** The AWS controller gives each Ingress a load balancer of its own, unless it joins a group. */
const ALB_GROUP = 'alb.ingress.kubernetes.io/group.name';

function ingressRoutes({ id, object, namespace }: GraphNode): Route[] {
  const annotations = object.metadata.annotations ?? {};
  const className =
    stringAt(object, ['spec', 'ingressClassName']) ?? annotations['kubernetes.io/ingress.class'];
  const entry = className === 'alb' ? `alb ${annotations[ALB_GROUP] ?? id}` : (className ?? '');
  const conditions = Object.entries(annotations).filter(
    ([key, value]) => CONDITIONAL.test(key) && value !== 'false',
  );
  return listAt(object, ['spec', 'rules']).flatMap((rule, ruleIndex) => {
    return listAt(rule, ['http', 'paths']).map((path, pathIndex) => {
      const service = valueAt(path, ['backend', 'service']);
      const port = valueAt(service, ['port', 'number']) ?? valueAt(service, ['port', 'name']);
      return {
        entry,
        host: stringAt(rule, ['host']) || ANY_HOST,
        path: stringAt(path, ['path']) || '/',
        pathType: stringAt(path, ['pathType']) ?? 'ImplementationSpecific',
        condition: conditions.length > 0 ? JSON.stringify(conditions) : undefined,
        backends: backendAt(service, namespace, port),
        field: ['spec', 'rules', ruleIndex, 'http', 'paths', pathIndex],
      };
    });
  });
}

function httpRoutes({ object, namespace }: GraphNode): Route[] {
  const hostnames = listAt(object, ['spec', 'hostnames']).map(textOf);
  const entries = listAt(object, ['spec', 'parentRefs']).map((parent) => {
    const parts = ['kind', 'name', 'sectionName', 'port'].map((field) => valueAt(parent, [field]));
    return [stringAt(parent, ['namespace']) ?? namespace, parts[0] ?? 'Gateway', ...parts.slice(1)].join('/');
  });
  const matches = listAt(object, ['spec', 'rules']).flatMap((rule, index) =>
    httpMatches(rule, index, namespace),
  );
  return entries.flatMap((entry) => {
    return (hostnames.length > 0 ? hostnames : [ANY_HOST]).flatMap((host) => {
      return matches.map((match) => ({ entry, host, ...match }));
    });
  });
}

function httpMatches(rule: unknown, index: number, namespace: string): Omit<Route, 'entry' | 'host'>[] {
  const backends = listAt(rule, ['backendRefs']).flatMap((backend) => {
    return backendAt(backend, stringAt(backend, ['namespace']) ?? namespace, valueAt(backend, ['port']));
  });
  const matches = listAt(rule, ['matches']).filter(isMap);
  return (matches.length > 0 ? matches : [{}]).map(({ path, ...others }) => ({
    path: stringAt(path, ['value']) ?? '/',
    pathType: stringAt(path, ['type']) ?? 'PathPrefix',
    condition: Object.keys(others).length > 0 ? JSON.stringify(others) : undefined,
    backends,
    field: ['spec', 'rules', index],
  }));
}

function openShiftRoute({ object, name, namespace }: GraphNode): Route {
  return {
    entry: 'router',
    // The router makes up a host from the name and the namespace.
    host: stringAt(object, ['spec', 'host']) || `${name}-${namespace}`,
    path: stringAt(object, ['spec', 'path']) || '/',
    pathType: 'Prefix',
    backends: backendAt(valueAt(object, ['spec', 'to']), namespace, undefined),
    field: ['spec'],
  };
}

function backendAt(reference: unknown, namespace: string, port: unknown): RouteBackend[] {
  const name = stringAt(reference, ['name']);
  if (name === undefined || (stringAt(reference, ['kind']) ?? 'Service') !== 'Service') return [];
  return [{ namespace, name, port: port === undefined ? undefined : textOf(port) }];
}
