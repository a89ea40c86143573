import { isDeepStrictEqual } from 'node:util';
import { byId } from '../../graph/ids.js';
import { type Route, routesOf } from '../../graph/network/routes.js';
import type { GraphNode } from '../../graph/types.js';
import { groupBy, uniqueBy } from '../../objects/collections.js';
import type { Check, Report } from '../types.js';
import { describeObject } from '../wording.js';

interface OwnedRoute {
  node: GraphNode;
  route: Route;
}

/** Two routes that send the same requests to different backends. The controller picks one of them. */
export const duplicateRoutes: Check = {
  name: 'network',
  codes: { 'network/duplicate-route': 'warning' },
  prepare({ graph }) {
    const routes = graph.nodes().flatMap((node) => routesOf(node).map((route) => ({ node, route })));
    if (routes.length < 2) return () => [];
    // The route that a cluster already has comes first, so that the finding is about the new one.
    routes.sort((a, b) => Number(b.node.live) - Number(a.node.live) || byId(a.node, b.node));
    const byRequests = groupBy(routes, requestsKey);
    return (node) => {
      const reports = routesOf(node).flatMap((route) => {
        const [first] = byRequests.get(requestsKey({ node, route })) ?? [];
        return first && !isDeepStrictEqual(first.route.backends, route.backends)
          ? reportOf({ node, route }, first)
          : [];
      });
      return uniqueBy(reports, ({ part }) => part);
    };
  },
};

function requestsKey({ node, route }: OwnedRoute): string {
  const { entry, host, path, pathType, condition } = route;
  const prefix = pathType === 'Exact' ? undefined : path.replace(/\/$/, '');
  return JSON.stringify([node.cluster, node.kind, entry, host, prefix ?? [path], condition]);
}

function reportOf({ node, route }: OwnedRoute, first: OwnedRoute): Report {
  const address = `${route.host}${route.path}`;
  const other = first.node === node ? 'an earlier rule' : first.node.id;
  return {
    code: 'network/duplicate-route',
    target: first.node.id,
    part: address,
    field: route.field,
    message: `${describeObject(node)} routes ${address}, which ${other} sends to another backend.`,
    next: 'Change the host or the path of one of the two.',
  };
}
