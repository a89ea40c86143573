import { isMap, valueAt } from '../objects/data.js';
import { containersOf } from './containers.js';
import type { Graph } from './store/graph.js';
import type { GraphNode } from './types.js';

/* Programs and operators often take the name of an object as plain text, where no rule can follow it. */

const WORD = /\w[\w.-]*/g;

const cache = new WeakMap<GraphNode, ReadonlySet<string>>();

/** The words in a workload's commands, arguments and variables, a ConfigMap's data, or another object's spec. */
export function mentionsOf(graph: Graph, node: GraphNode): ReadonlySet<string> {
  const cached = cache.get(node);
  if (cached) return cached;
  const containers = containersOf(graph, node);
  const content = node.kind === 'ConfigMap' ? node.object.data : node.object.spec;
  const words = wordsIn(containers.length > 0 ? containers.map(({ value }) => inputsOf(value)) : content);
  cache.set(node, words);
  return words;
}

/** What a container's program is told. */
export function inputsOf(container: unknown): unknown[] {
  const env = valueAt(container, ['env']);
  const values = Array.isArray(env) ? env.map((variable) => valueAt(variable, ['value'])) : [];
  return [valueAt(container, ['command']), valueAt(container, ['args']), values];
}

/** The words of every string in a value. The keys of maps do not count. */
export function wordsIn(value: unknown, words = new Set<string>()): Set<string> {
  if (typeof value === 'string') {
    for (const word of value.match(WORD) ?? []) words.add(word);
  } else if (Array.isArray(value) || isMap(value)) {
    for (const item of Object.values(value)) wordsIn(item, words);
  }
  return words;
}
