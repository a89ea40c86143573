import { onTestFinished } from 'vitest';
import { followGraph } from '../../../src/core/inspect/follow.js';
import { type OpenGraph, type OpenOptions, openGraph } from '../../../src/core/inspect/open.js';

/** Opens a graph and follows it until the calling test ends. */
export async function follow(options: OpenOptions) {
  const opened = await openGraph(options);
  const following = followGraph(opened, options);
  onTestFinished(() => following.stop());
  await following.ready;
  return { opened, graph: opened.graph, following };
}

export function contentsOf({ graph }: OpenGraph) {
  const nodes = graph.nodes().map(({ id, object }) => [id, object]);
  return { nodes: Object.fromEntries(nodes), edges: graph.edges() };
}
