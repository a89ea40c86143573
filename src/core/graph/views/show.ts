import { UserError } from '../../objects/errors.js';
import type { Graph } from '../store/graph.js';
import type { Filter } from './filter.js';
import { clusterView, namespaceView, resourceView, workloadView } from './levels.js';
import { type Listing, listGraph } from './listing.js';
import type { Level, View } from './view.js';

export interface ShowOptions {
  /** Default: every object; or with a root, the level that suits it. */
  level?: Level;
  /** The id of the object in the middle of a workload or resource view. */
  root?: string;
  filter?: Filter;
}

/** The whole graph, or a view of it. */
export function showGraph(graph: Graph, { root, filter = {}, ...options }: ShowOptions = {}): Listing | View {
  if (root !== undefined) {
    const level = options.level ?? (graph.node(root)?.facts.pods ? 'workload' : 'resource');
    if (level === 'workload') return workloadView(graph, root, filter);
    if (level === 'resource') return resourceView(graph, root, filter);
    throw new UserError(`The ${level} level has no root.`, {
      code: 'usage',
      next: 'Leave out --root, or choose the workload or resource level.',
    });
  }
  if (options.level === undefined) return listGraph(graph, filter);
  if (options.level === 'cluster') return clusterView(graph, filter);
  if (options.level === 'namespace') return namespaceView(graph, filter);
  throw new UserError(`The ${options.level} level shows one object and its surroundings.`, {
    code: 'usage',
    next: 'Name the object, such as --root deploy/web.',
  });
}
