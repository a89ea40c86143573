import { z } from 'zod';
import * as schemas from '../schemas.js';
import { type Route, route } from './route.js';

export const statusRoutes: Route[] = [
  route({
    path: '/info',
    summary: "The server's version. The other fields are there for KubeAtlas's clients.",
    query: {},
    reply: z.object({
      version: z.string(),
      commit: z.string(),
      build_date: z.string(),
      graphstore_version: z.string(),
    }),
    handle: ({ served }) => ({
      version: served.version,
      commit: 'unknown',
      build_date: 'unknown',
      graphstore_version: 'v1',
    }),
  }),
  route({
    path: '/status',
    summary: 'How far the graph can be trusted just now.',
    isVolatile: true,
    query: {},
    reply: z.object({
      ready: z.boolean(),
      revision: schemas.count,
      problems: z.array(schemas.problem).readonly().describe('Why the files no longer load.'),
      warnings: z.array(schemas.problem).readonly(),
      stale: z.array(z.object({ cluster: z.string(), since: schemas.time, message: z.string() })),
      store: z.object({
        kind: z.enum(['memory', 'postgres']),
        since: schemas.time,
        fault: z.string().optional(),
      }),
    }),
    handle({ served: { graph, following, recorder, unreadyBecause } }) {
      const { problems, warnings, stale } = following.status;
      return {
        ready: unreadyBecause === undefined,
        revision: graph.revision,
        problems,
        warnings,
        stale: stale.map((cluster) => ({ ...cluster, since: cluster.since.toISOString() })),
        store: {
          kind: recorder.store.kind,
          since: recorder.store.since.toISOString(),
          fault: recorder.fault,
        },
      };
    },
  }),
];
