import { z } from 'zod';
import { toDot } from '../../core/graph/formats/dot.js';
import { toMermaid } from '../../core/graph/formats/mermaid.js';
import { pictureOfListing } from '../../core/graph/formats/picture.js';
import { readSelector, type Selector } from '../../core/graph/labels.js';
import { clusterView, namespaceView, resourceView, workloadView } from '../../core/graph/views/levels.js';
import { listGraph } from '../../core/graph/views/listing.js';
import { LEVELS } from '../../core/graph/views/view.js';
import { draw } from '../draw.js';
import { HttpError } from '../errors.js';
import * as schemas from '../schemas.js';
import { filterFor, idFor, requireId, scopeQuery } from './locate.js';
import { Reply, type Route, route } from './route.js';

const LABEL_PREFIX = 'label.';
const TEXT = 'text/plain; charset=utf-8';
const IMAGES = { svg: 'image/svg+xml', png: 'image/png' } as const;

function labelsIn(parameters: Record<string, string>): Selector {
  const pairs = Object.entries(parameters)
    .filter(([name]) => name.startsWith(LABEL_PREFIX))
    .map(([name, value]) => [name.slice(LABEL_PREFIX.length), value]);
  return readSelector({ matchLabels: Object.fromEntries(pairs) });
}

export const viewRoutes: Route[] = [
  route({
    path: '/graph',
    summary: 'The graph at one of four levels. At the first two, label.KEY=VALUE filters the objects.',
    query: {
      level: z.enum(LEVELS),
      ...scopeQuery,
      kind: z.string().optional(),
      name: z.string().optional(),
      id: z.string().optional().describe('The root of a workload or resource view, instead of its parts.'),
    },
    reply: schemas.view,
    handle({ served, parameters }, { level, id, ...parts }) {
      const { graph } = served;
      const labels = labelsIn(parameters);
      if (level === 'cluster') {
        return clusterView(graph, { ...filterFor(served, { cluster: parts.cluster }), labels });
      }
      if (level === 'namespace') {
        if (!parts.namespace) throw new HttpError('invalid_argument', 'namespace is required at this level.');
        return namespaceView(graph, { ...filterFor(served, parts), labels });
      }
      const root = requireId(graph, id ?? idFor(served, parts));
      return level === 'workload' ? workloadView(graph, root) : resourceView(graph, root);
    },
  }),
  route({
    path: '/dump',
    summary: 'Every object and edge, in the shape of `keelson graph --json`.',
    query: scopeQuery,
    reply: schemas.listing,
    handle: ({ served }, scope) => listGraph(served.graph, filterFor(served, scope)),
  }),
  route({
    path: '/export',
    summary: 'A picture of the graph.',
    query: { format: z.enum(['svg', 'png', 'dot', 'mermaid']).default('svg'), ...scopeQuery },
    media: [...Object.values(IMAGES), TEXT],
    async handle({ served }, { format, ...scope }) {
      const picture = pictureOfListing(served.graph, listGraph(served.graph, filterFor(served, scope)));
      if (format === 'dot') return new Reply(TEXT, toDot(picture));
      if (format === 'mermaid') return new Reply(TEXT, toMermaid(picture));
      return new Reply(IMAGES[format], await draw(picture, format));
    },
  }),
];
