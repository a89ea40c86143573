import { z } from 'zod';
import { federatedClusters, federatedResources } from '../../core/graph/views/federation.js';
import { HttpError } from '../errors.js';
import * as schemas from '../schemas.js';
import { checkCluster } from './locate.js';
import { type Route, route } from './route.js';

const level = z.enum(['resource', 'cluster']);
const member = z.object({ id: z.string(), clusterId: z.string() });

const node = z.union([
  member.extend({ type: z.literal('resource'), kind: z.string(), namespace: z.string(), name: z.string() }),
  member.extend({
    type: z.literal('cluster'),
    label: z.string(),
    resourceCount: schemas.count,
    namespaceCount: schemas.count,
    kindSummary: z.record(z.string(), schemas.count),
  }),
]);

export const federationRoutes: Route[] = [
  route({
    path: '/federation/clusters',
    summary: 'The clusters of a federated graph.',
    query: {},
    reply: z.object({ mode: z.enum(['single', 'federated']), clusters: schemas.texts }),
    handle({ served: { clusters } }) {
      return { mode: clusters.length > 0 ? ('federated' as const) : ('single' as const), clusters };
    },
  }),
  route({
    path: '/federation/graph',
    summary: 'The objects of some clusters, or one node for each cluster.',
    query: { cluster: z.string().describe('Names, separated by commas.'), level: level.default('resource') },
    reply: z.object({ level, clusters: schemas.texts, nodes: z.array(node), edges: schemas.edges }),
    handle({ served }, query) {
      if (served.clusters.length === 0) {
        throw new HttpError(
          'unavailable',
          'The graph is not federated. Start the server with several --context.',
        );
      }
      const named = query.cluster.split(',').map((name) => checkCluster(served, name.trim()));
      const clusters = [...new Set(named)].sort();
      const viewOf = query.level === 'cluster' ? federatedClusters : federatedResources;
      return { level: query.level, clusters, ...viewOf(served.graph, clusters) };
    },
  }),
];
