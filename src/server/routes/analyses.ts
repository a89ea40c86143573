import { z } from 'zod';
import type { Finding } from '../../core/checks/types.js';
import { DEFAULT_DEPTH, impactOf, resolveEdgeTypes } from '../../core/graph/analyses/impact.js';
import { findOrphans } from '../../core/graph/analyses/orphans.js';
import { findUnused } from '../../core/graph/analyses/unused.js';
import { resourceOf } from '../../core/graph/views/listing.js';
import * as schemas from '../schemas.js';
import type { Served } from '../served.js';
import {
  clusterQuery,
  idFor,
  nodesIn,
  OBJECT_PATH,
  requireId,
  resourceAt,
  type Scope,
  scopeQuery,
} from './locate.js';
import { type Route, route } from './route.js';

export const MAX_DEPTH = 10;

export const walkQuery = {
  ...clusterQuery,
  max_depth: z.coerce
    .number()
    .int()
    .min(1)
    .transform((depth) => Math.min(depth, MAX_DEPTH))
    .prefault(DEFAULT_DEPTH)
    .describe(`More than ${MAX_DEPTH} counts as that.`),
  edge_types: z
    .string()
    .transform((text) => text.split(',').map((type) => type.trim()))
    .default([])
    .describe('Follow only these types, separated by commas.'),
};

function idsIn(served: Served, scope: Scope): Set<string> {
  return new Set(nodesIn(served, scope).map(({ id }) => id));
}

export async function findingsIn(served: Served, scope: Scope): Promise<Finding[]> {
  const ids = idsIn(served, scope);
  return (await served.findings()).filter(({ holder }) => ids.has(holder));
}

export function orphansIn(served: Served, scope: Scope): z.output<typeof schemas.orphans> {
  const orphans = findOrphans(served.graph, nodesIn(served, scope));
  return orphans.map(({ id, reason }) => ({ resource: resourceAt(served.graph, id), reason }));
}

/** Those with at least one member in the scope. */
export function cyclesIn(served: Served, scope: Scope): z.output<typeof schemas.cycles> {
  const ids = idsIn(served, scope);
  return served
    .cycles()
    .filter(({ members }) => members.some((id) => ids.has(id)))
    .map(({ members, category }) => ({
      members: members.map((id) => resourceAt(served.graph, id)),
      category,
    }));
}

interface ListDefinition<Item> {
  path: string;
  summary: string;
  field: string;
  schema: z.ZodType<Item[]>;
  find(served: Served, scope: Scope): Item[] | Promise<Item[]>;
}

/** A route that answers with a list under `field`, and its `count`. */
function listRoute<Item>({ field, schema, find, ...description }: ListDefinition<Item>): Route {
  return route({
    ...description,
    query: scopeQuery,
    reply: z.object({ [field]: schema, count: schemas.count }) as z.ZodType<object>,
    async handle({ served }, scope) {
      const items = await find(served, scope);
      return { [field]: items, count: items.length };
    },
  });
}

export const analysisRoutes: Route[] = [
  route({
    path: `/blast-radius/${OBJECT_PATH}`,
    summary: 'What would break if an object changed or went, nearest first.',
    query: { ...walkQuery, include_source: z.stringbool().default(false) },
    reply: z.object({
      source: schemas.resource,
      affected: z.array(schemas.resource.extend({ depth: schemas.count, path: schemas.texts })),
      count: schemas.count,
      maxDepth: schemas.count,
      beyond: schemas.count,
    }),
    handle({ served, path: parts }, { cluster, max_depth: maxDepth, edge_types, include_source }) {
      const { graph } = served;
      const source = requireId(graph, idFor(served, { ...parts, cluster }));
      const edgeTypes = resolveEdgeTypes(graph, edge_types);
      const start = include_source ? [{ id: source, depth: 0, path: [source] }] : [];
      const all = [...start, ...impactOf(graph, source, { depth: Number.POSITIVE_INFINITY, edgeTypes })];
      const reached = all.filter(({ depth }) => depth <= maxDepth);
      const affected = reached.map(({ id, depth, path }) => ({ ...resourceAt(graph, id), depth, path }));
      const beyond = all.length - reached.length;
      return { source: resourceAt(graph, source), affected, count: affected.length, maxDepth, beyond };
    },
  }),
  listRoute({
    path: '/findings',
    summary: 'What `keelson check` finds.',
    field: 'findings',
    schema: schemas.findings,
    find: findingsIn,
  }),
  listRoute({
    path: '/unused',
    summary: 'Objects that are there to be used, and that nothing uses.',
    field: 'unused',
    schema: schemas.resources,
    find: (served, scope) => findUnused(served.graph, nodesIn(served, scope)).map(resourceOf),
  }),
  listRoute({
    path: '/orphans',
    summary: 'Pods with no owner, and lesser objects that no edge leads to.',
    field: 'reports',
    schema: schemas.orphans,
    find: orphansIn,
  }),
  listRoute({
    path: '/cycles',
    summary: 'Groups of objects that depend on each other.',
    field: 'cycles',
    schema: schemas.cycles,
    find: cyclesIn,
  }),
];
