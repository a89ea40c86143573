import { kindKey } from '../../graph/ids.js';
import type { GraphNode } from '../../graph/types.js';
import { groupBy } from '../../objects/collections.js';
import { getOwn, listAt, stringAt, textOf, valueAt } from '../../objects/data.js';
import type { KubeObject } from '../../objects/object.js';
import type { FieldPath } from '../../objects/origin.js';
import { shortList } from '../../objects/wording.js';
import type { Comparison } from '../types.js';
import type { DangerRule } from './danger.js';

/** A way in from outside the cluster. */
interface Route {
  /** A host, or whatever else tells this route from others. */
  address: string;
  path?: string;
  /** The ingress class, Gateway or source range through which it is reached. */
  via?: string;
  field: FieldPath;
}

const ANY_HOST = 'any host';

const ROUTES_OF_KIND: Readonly<Record<string, (object: KubeObject) => Route[]>> = {
  Service: serviceRoutes,
  'Ingress.networking.k8s.io': ingressRoutes,
  'HTTPRoute.gateway.networking.k8s.io': gatewayRoutes,
  'GRPCRoute.gateway.networking.k8s.io': gatewayRoutes,
  'TLSRoute.gateway.networking.k8s.io': gatewayRoutes,
  'TCPRoute.gateway.networking.k8s.io': gatewayRoutes,
  'UDPRoute.gateway.networking.k8s.io': gatewayRoutes,
  'VirtualService.networking.istio.io': istioRoutes,
  'IngressRoute.traefik.io': traefikRoutes,
  'Route.route.openshift.io': openShiftRoutes,
};

/** Finds the routes into the cluster that the base did not have. */
export function newExposure({ changes, ...graphs }: Comparison): DangerRule {
  // A route that only moves out of a deleted object is not new.
  const deleted = changes.filter(({ action }) => action === 'delete').map(({ id }) => graphs.before.node(id));
  const deletedRoutes = groupBy(deleted.flatMap(routesOf), ({ address }) => address);
  return ({ before, after }) => {
    const own = routesOf(before);
    const added = routesOf(after).filter((route) => {
      const isCover = (old: Route): boolean => covers(old, route);
      return !own.some(isCover) && !deletedRoutes.get(route.address)?.some(isCover);
    });
    const [first] = added;
    if (!after || !first) return [];
    const addresses = new Set(added.map(({ address, path = '' }) => `${address}${path === '/' ? '' : path}`));
    const via = first.via ? ` through ${first.via}` : '';
    const message = `${after.id} newly exposes ${shortList([...addresses], 3)}${via}.`;
    return [{ code: 'danger/exposed', field: first.field, message }];
  };
}

function routesOf(node: GraphNode | undefined): Route[] {
  return (node && getOwn(ROUTES_OF_KIND, kindKey(node))?.(node.object)) ?? [];
}

function covers(old: Route, { address, path = '/', via }: Route): boolean {
  const isSameWay = old.via === via || (old.via === ANY_SOURCE && via?.startsWith(LOAD_BALANCER));
  return old.address === address && isSameWay === true && path.startsWith(old.path ?? '/');
}

const LOAD_BALANCER = 'a load balancer';
const ANY_SOURCE = `${LOAD_BALANCER}, to any address`;

function serviceRoutes(service: KubeObject): Route[] {
  const type = stringAt(service, ['spec', 'type']);
  const ranges = textsAt(service, ['spec', 'loadBalancerSourceRanges']);
  const balancers = ranges.length > 0 ? ranges.map((range) => `${LOAD_BALANCER}, to ${range}`) : [ANY_SOURCE];
  const ways = [
    ...(type === 'LoadBalancer' ? balancers : []),
    ...(type === 'NodePort' ? ['a port of every node'] : []),
    ...textsAt(service, ['spec', 'externalIPs']),
  ];
  return listAt(service, ['spec', 'ports']).flatMap((port) => {
    const address = `port ${textOf(valueAt(port, ['port']))} of ${service.metadata.name}`;
    return ways.map((via) => ({ address, via, field: ['spec', 'type'] }));
  });
}

function ingressRoutes(ingress: KubeObject): Route[] {
  const className =
    stringAt(ingress, ['spec', 'ingressClassName']) ??
    stringAt(ingress, ['metadata', 'annotations', 'kubernetes.io/ingress.class']);
  const via = className && `ingress class ${className}`;
  const routes = listAt(ingress, ['spec', 'rules']).flatMap((rule, index): Route[] => {
    const address = stringAt(rule, ['host']) ?? ANY_HOST;
    return listAt(rule, ['http', 'paths']).map((entry) => {
      return { address, path: stringAt(entry, ['path']), via, field: ['spec', 'rules', index] };
    });
  });
  const field = ['spec', 'defaultBackend'];
  return valueAt(ingress, field) ? [...routes, { address: ANY_HOST, via, field }] : routes;
}

function gatewayRoutes(route: KubeObject): Route[] {
  const hosts = textsAt(route, ['spec', 'hostnames']);
  const paths = listAt(route, ['spec', 'rules']).flatMap((rule) => {
    const matches = listAt(rule, ['matches']);
    return matches.length > 0 ? matches.map((match) => stringAt(match, ['path', 'value'])) : [undefined];
  });
  // A route whose parent is a Service only steers traffic inside a mesh.
  const gateways = listAt(route, ['spec', 'parentRefs']).filter(
    (ref) => stringAt(ref, ['kind']) !== 'Service',
  );
  return gateways.flatMap((gateway) => {
    const via = `Gateway ${stringAt(gateway, ['name'])}`;
    return (hosts.length > 0 ? hosts : [ANY_HOST]).flatMap((address) =>
      paths.map((path) => ({ address, path, via, field: ['spec', 'hostnames'] })),
    );
  });
}

function istioRoutes(service: KubeObject): Route[] {
  const gateways = textsAt(service, ['spec', 'gateways']).filter((name) => name !== 'mesh');
  const field = ['spec', 'hosts'];
  return gateways.flatMap((name) =>
    textsAt(service, field).map((address) => ({ address, via: `Gateway ${name}`, field })),
  );
}

function traefikRoutes(route: KubeObject): Route[] {
  return listAt(route, ['spec', 'routes']).map((entry, index) => {
    return { address: stringAt(entry, ['match']) ?? ANY_HOST, field: ['spec', 'routes', index] };
  });
}

function openShiftRoutes(route: KubeObject): Route[] {
  const field = ['spec', 'host'];
  const address = stringAt(route, field) ?? `a host for ${route.metadata.name}`;
  return [{ address, path: stringAt(route, ['spec', 'path']), field }];
}

function textsAt(object: KubeObject, path: FieldPath): string[] {
  return listAt(object, path).map(textOf);
}
