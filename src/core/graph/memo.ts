import type { Graph } from './store/graph.js';

/** Gives a map for each graph that is emptied when the graph changes, for work that many references share. */
export function memoByRevision<T>(): (graph: Graph) => Map<string, T> {
  const memos = new WeakMap<Graph, { revision: number; results: Map<string, T> }>();
  return (graph) => {
    const memo = memos.get(graph);
    if (memo?.revision === graph.revision) return memo.results;
    const results = new Map<string, T>();
    memos.set(graph, { revision: graph.revision, results });
    return results;
  };
}
