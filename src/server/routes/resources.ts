import { z } from 'zod';
import { impactOf } from '../../core/graph/analyses/impact.js';
import { countLabels } from '../../core/graph/analyses/label-counts.js';
import { findOrphans } from '../../core/graph/analyses/orphans.js';
import { listedEdge, resourceOf } from '../../core/graph/views/listing.js';
import * as schemas from '../schemas.js';
import { clusterQuery, idFor, nodesIn, OBJECT_PATH, requireId, requireNode, scopeQuery } from './locate.js';
import { type Route, type RouteRequest, route } from './route.js';

const MAX_MATCHES = 200;
const MAX_LABEL_VALUES = 100;

const detail = z.object({
  resource: schemas.resource,
  incoming: schemas.edges,
  outgoing: schemas.edges,
  blastRadiusCount: schemas.count
    .optional()
    .describe('This field and those after it are absent in v1alpha1.'),
  isOrphan: z.boolean().optional(),
  inCycle: z.boolean().optional(),
  at: schemas.origin.optional(),
  findings: schemas.findings.optional(),
});

async function detailOf({ served, api }: RouteRequest, id: string): Promise<z.output<typeof detail>> {
  const { graph } = served;
  const node = requireNode(graph, id);
  const neighbours = {
    resource: resourceOf(node),
    incoming: graph.incoming(id).map(listedEdge),
    outgoing: graph.outgoing(id).map(listedEdge),
  };
  if (api === 'v1alpha1') return neighbours;
  return {
    ...neighbours,
    blastRadiusCount: impactOf(graph, id).length,
    isOrphan: findOrphans(graph, [node]).length > 0,
    inCycle: served.cycles().some(({ members }) => members.includes(id)),
    at: node.locate(),
    findings: (await served.findings()).filter(({ holder }) => holder === id),
  };
}

export const resourceRoutes: Route[] = [
  route({
    path: `/resources/${OBJECT_PATH}`,
    summary: 'One object and its edges.',
    query: clusterQuery,
    reply: detail,
    handle: (request, scope) => detailOf(request, idFor(request.served, { ...request.path, ...scope })),
  }),
  route({
    path: '/resource',
    summary: 'One object and its edges, by id.',
    query: { id: z.string() },
    reply: detail,
    handle: (request, { id }) => detailOf(request, id),
  }),
  ...(['incoming', 'outgoing'] as const).map((direction) =>
    route({
      path: `/resources/${OBJECT_PATH}/${direction}`,
      summary: `The ${direction} edges of an object, which may be missing.`,
      query: clusterQuery,
      reply: schemas.edges,
      handle({ served, path }, scope) {
        const id = requireId(served.graph, idFor(served, { ...path, ...scope }));
        return served.graph[direction](id).map(listedEdge);
      },
    }),
  ),
  route({
    path: '/search',
    summary: 'Objects by any part of their ids and labels.',
    query: {
      q: z.string().describe('Words, and filters such as kind:Secret and ns:shop.'),
      limit: z.coerce.number().int().min(1).default(50).describe(`More than ${MAX_MATCHES} counts as that.`),
      ...scopeQuery,
    },
    reply: z.object({ matches: schemas.resources, total: schemas.count, truncated: z.boolean() }),
    handle({ served }, { q, limit, ...scope }) {
      const inScope = new Set(nodesIn(served, scope));
      const found = served
        .searchIndex()
        .search(q)
        .filter((node) => inScope.has(node));
      const matches = found.slice(0, Math.min(limit, MAX_MATCHES)).map(resourceOf);
      return { matches, total: found.length, truncated: matches.length < found.length };
    },
  }),
  route({
    path: '/labels',
    summary: `The labels in use, each with its ${MAX_LABEL_VALUES} commonest values.`,
    query: scopeQuery,
    reply: z.object({
      labels: z.array(
        z.object({
          key: z.string(),
          resourceCount: schemas.count,
          valueCount: schemas.count,
          values: z.array(z.object({ value: z.string(), count: schemas.count })),
        }),
      ),
      count: schemas.count,
    }),
    handle({ served }, scope) {
      const labels = countLabels(nodesIn(served, scope)).map(({ values, ...label }) => {
        return { ...label, valueCount: values.length, values: values.slice(0, MAX_LABEL_VALUES) };
      });
      return { labels, count: labels.length };
    },
  }),
];
