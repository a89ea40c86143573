import { z } from 'zod';
import { accessOf } from '../../core/graph/analyses/access.js';
import type { Graph } from '../../core/graph/store/graph.js';
import * as schemas from '../schemas.js';
import { addressOf, clusterQuery, idFor, requireId } from './locate.js';
import { type Route, route } from './route.js';

const reference = z.object({ kind: z.string(), namespace: z.string().optional(), name: z.string() });

const rule = z
  .object({
    verbs: schemas.texts,
    apiGroups: schemas.texts,
    resources: schemas.texts,
    resourceNames: schemas.texts,
    nonResourceURLs: schemas.texts,
  })
  .partial();

function referenceTo(graph: Graph, id: string): z.output<typeof reference> {
  const { kind, namespace, name } = addressOf(graph, id);
  return { kind, namespace: namespace || undefined, name };
}

function subjectsRoute(kind: 'Role' | 'ClusterRole', routePath: string): Route {
  return route({
    path: routePath,
    summary: `Who holds a ${kind}.`,
    query: clusterQuery,
    reply: z.object({
      role: reference,
      bindings: z.array(z.object({ binding: reference, subjects: z.array(reference) })),
    }),
    handle({ served, path }, scope) {
      const { graph } = served;
      const id = requireId(graph, idFor(served, { ...path, ...scope, kind }));
      const bindings = accessOf(graph, id).grants.map(({ binding, subjects }) => ({
        binding: referenceTo(graph, binding),
        subjects: subjects.map((subject) => referenceTo(graph, subject)),
      }));
      return { role: referenceTo(graph, id), bindings };
    },
  });
}

export const rbacRoutes: Route[] = [
  route({
    path: '/rbac/serviceaccount/:namespace/:name/permissions',
    summary: 'What a ServiceAccount may do, also through its groups.',
    query: clusterQuery,
    reply: z.object({
      subject: reference,
      bindings: z.array(z.object({ binding: reference, role: reference, rules: z.array(rule).optional() })),
    }),
    handle({ served, path }, scope) {
      const { graph } = served;
      const id = requireId(graph, idFor(served, { ...path, ...scope, kind: 'ServiceAccount' }));
      const bindings = accessOf(graph, id).grants.map(({ binding, role, rules }) => {
        return { binding: referenceTo(graph, binding), role: referenceTo(graph, role), rules };
      });
      return { subject: referenceTo(graph, id), bindings };
    },
  }),
  subjectsRoute('Role', '/rbac/role/:namespace/:name/subjects'),
  subjectsRoute('ClusterRole', '/rbac/clusterrole/:name/subjects'),
];
