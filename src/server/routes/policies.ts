import { z } from 'zod';
import {
  countViolations,
  ENGINES,
  findConstraints,
  isViolation,
} from '../../core/graph/analyses/constraints.js';
import type { Graph } from '../../core/graph/store/graph.js';
import { type Resource, resourceOf } from '../../core/graph/views/listing.js';
import { HttpError } from '../errors.js';
import * as schemas from '../schemas.js';
import { clusterQuery, idFor, nodesIn, requireNode, resourceAt, type Scope, scopeQuery } from './locate.js';
import { type Route, type RouteRequest, route } from './route.js';

function networkPolicyOf({ served, path }: RouteRequest, scope: Scope): Resource {
  return resourceOf(requireNode(served.graph, idFor(served, { ...path, ...scope, kind: 'NetworkPolicy' })));
}

function targetsOf(graph: Graph, { id }: Resource, type: string): z.output<typeof schemas.resources> {
  const edges = graph.outgoing(id).filter((edge) => edge.type === type);
  return edges.map(({ to }) => resourceAt(graph, to));
}

export const policyRoutes: Route[] = [
  route({
    path: '/networkpolicy/:namespace/:name/selected',
    summary: 'The pods and workloads that a NetworkPolicy applies to.',
    query: clusterQuery,
    reply: z.object({ networkPolicy: schemas.resource, selected: schemas.resources, count: schemas.count }),
    handle(request, scope) {
      const networkPolicy = networkPolicyOf(request, scope);
      const selected = targetsOf(request.served.graph, networkPolicy, 'SELECTS_NP');
      return { networkPolicy, selected, count: selected.length };
    },
  }),
  route({
    path: '/networkpolicy/:namespace/:name/allow-graph',
    summary: 'What a NetworkPolicy lets traffic come from and go to.',
    query: clusterQuery,
    reply: z.object({
      networkPolicy: schemas.resource,
      allowFrom: schemas.resources,
      allowTo: schemas.resources,
    }),
    handle(request, scope) {
      const networkPolicy = networkPolicyOf(request, scope);
      return {
        networkPolicy,
        allowFrom: targetsOf(request.served.graph, networkPolicy, 'ALLOWS_FROM'),
        allowTo: targetsOf(request.served.graph, networkPolicy, 'ALLOWS_TO'),
      };
    },
  }),
  route({
    path: '/policy/constraints',
    summary: 'Gatekeeper constraints and Kyverno policies, with the violations that they report.',
    query: { engine: z.enum(ENGINES).optional(), ...scopeQuery },
    reply: z.array(
      z.object({
        id: z.string(),
        name: z.string(),
        kind: z.string(),
        engine: z.enum(ENGINES),
        violations: schemas.count,
      }),
    ),
    handle({ served }, { engine: requested, ...scope }) {
      const constraints = findConstraints(nodesIn(served, scope)).filter(
        ({ engine }) => requested === undefined || engine === requested,
      );
      return constraints.map((constraint) => {
        const { id, name, kind } = constraint.node;
        return {
          id,
          name,
          kind,
          engine: constraint.engine,
          violations: countViolations(served.graph, constraint),
        };
      });
    },
  }),
  route({
    path: '/policy/constraints/:name/affected',
    summary: 'The objects that a constraint or policy covers.',
    query: { kind: z.string().optional().describe('Tells apart constraints of one name.'), ...scopeQuery },
    reply: z.object({
      constraint: z.string(),
      resources: z.array(
        z.object({ resource: schemas.resource, violated: z.boolean(), message: z.string().optional() }),
      ),
      count: schemas.count,
    }),
    handle({ served, path: { name } }, { kind, ...scope }) {
      const named = nodesIn(served, scope).filter(
        (node) => node.name === name && (kind === undefined || node.kind === kind),
      );
      const [constraint, other] = findConstraints(named).map(({ node }) => node);
      if (!constraint) throw new HttpError('not_found', `There is no constraint "${name}".`);
      if (other) {
        const choice = `${constraint.id} or ${other.id}`;
        throw new HttpError('invalid_argument', `This could mean ${choice}. Add kind, namespace or cluster.`);
      }
      const resources = served.graph
        .outgoing(constraint.id)
        .filter(({ type }) => type === 'ENFORCES')
        .map((edge) => ({
          resource: resourceAt(served.graph, edge.to),
          violated: isViolation(edge),
          message: edge.attributes?.violation_message,
        }));
      return { constraint: constraint.name, resources, count: resources.length };
    },
  }),
];
