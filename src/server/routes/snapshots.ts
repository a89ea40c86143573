import { z } from 'zod';
import { resolveEdgeTypes } from '../../core/graph/analyses/impact.js';
import { byId } from '../../core/graph/ids.js';
import { changesIn } from '../../core/history/changes.js';
import { storable } from '../../core/history/rows.js';
import { parseTime } from '../../core/history/time.js';
import type { ChangeEvent, HistoryStore } from '../../core/history/types.js';
import { HttpError } from '../errors.js';
import * as schemas from '../schemas.js';
import type { Served } from '../served.js';
import { walkQuery } from './analyses.js';
import { filterFor, idFor, OBJECT_PATH, scopeQuery } from './locate.js';
import { type Route, route } from './route.js';

const moment = z.string().describe('now, how long ago (5m, 1h, 7d), or an RFC 3339 time.');

const entry = z.object({
  id: z.string(),
  clusterId: z.string().optional(),
  namespace: z.string(),
  kind: z.string(),
  name: z.string(),
  uid: z.string().optional(),
  eventType: z.enum(['add', 'update', 'delete']),
  ts: schemas.time,
});

function entryOf({ type, at, cluster, ...object }: ChangeEvent): z.output<typeof entry> {
  return { ...object, clusterId: cluster, eventType: type, ts: at.toISOString() };
}

/** The store, once it holds every change so far. */
async function currentStore({ recorder }: Served): Promise<HistoryStore> {
  // In an outage the recorder is already retrying, and requests must not queue up behind it.
  if (recorder.fault === undefined) await recorder.flush();
  if (recorder.fault !== undefined) throw new HttpError('unavailable', recorder.fault);
  return recorder.store;
}

export const snapshotRoutes: Route[] = [
  route({
    path: '/snapshots',
    summary: 'The size of the graph at each start and every hour, newest first.',
    isVolatile: true,
    query: {},
    reply: z.object({
      snapshots: z.array(
        z.object({
          id: schemas.count,
          ts: schemas.time,
          trigger: z.enum(['startup', 'periodic']),
          resourceCount: schemas.count,
          edgeCount: schemas.count,
          durationMs: schemas.count,
        }),
      ),
      count: schemas.count,
    }),
    async handle({ served }) {
      const stored = await (await currentStore(served)).snapshots();
      const snapshots = stored.map(({ at, ...snapshot }) => ({ ...snapshot, ts: at.toISOString() }));
      return { snapshots, count: snapshots.length };
    },
  }),
  route({
    path: '/snapshots/diff',
    summary: 'What changed between two times.',
    isVolatile: true,
    query: { from: moment, to: moment.default('now'), ...scopeQuery },
    reply: z.object({
      from: schemas.time,
      to: schemas.time,
      since: schemas.time.describe('Changes before this time are not known.'),
      added: z.array(entry),
      removed: z.array(entry),
      modified: z.array(entry),
    }),
    async handle({ served }, query) {
      const store = await currentStore(served);
      const now = new Date();
      const [from, to] = [parseTime(query.from, now), parseTime(query.to, now)];
      if (from >= to) throw new HttpError('invalid_argument', 'from must be earlier than to.');
      const [namespace] = filterFor(served, query).namespaces?.map(storable) ?? [];
      const { added, removed, modified } = await changesIn(store, {
        from,
        to,
        namespace,
        cluster: query.cluster,
      });
      return {
        from: from.toISOString(),
        to: to.toISOString(),
        since: store.since.toISOString(),
        added: added.map(entryOf),
        removed: removed.map(entryOf),
        modified: modified.map(entryOf),
      };
    },
  }),
  route({
    path: `/snapshots/blast-radius/${OBJECT_PATH}`,
    summary: 'What depended on an object at an earlier time, nearest first.',
    isVolatile: true,
    query: { at: moment, ...walkQuery },
    reply: z.object({
      source: z.string(),
      at: schemas.time,
      affected: z.array(z.object({ id: z.string(), depth: schemas.count })),
      count: schemas.count,
    }),
    async handle({ served, path }, query) {
      const store = await currentStore(served);
      const at = parseTime(query.at, new Date());
      const { since } = store;
      if (at < since) {
        throw new HttpError('invalid_argument', `Nothing is known from before ${since.toISOString()}.`);
      }
      const source = idFor(served, { ...path, cluster: query.cluster });
      const edgeTypes = resolveEdgeTypes(served.graph, query.edge_types);
      const affected = await store.dependents({
        id: storable(source),
        at,
        depth: query.max_depth,
        edgeTypes,
      });
      affected.sort((a, b) => a.depth - b.depth || byId(a, b));
      return { source, at: at.toISOString(), affected, count: affected.length };
    },
  }),
];
