import { EventEmitter, once } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import { qualifiedId } from '../graph/ids.js';
import type { Graph } from '../graph/store/graph.js';
import type { ExtraEdge, GraphNode } from '../graph/types.js';
import { append } from '../objects/data.js';
import type { Problem } from '../objects/errors.js';
import { edgesIn, inputFor, matches } from './contract.js';
import { Sandbox } from './sandbox.js';
import type { Rule } from './types.js';

/** The edges and failures that the rules produced for one object. */
interface Derived {
  node: GraphNode;
  edges: ExtraEdge[];
  failures: Map<Rule, string>;
}

/** Gives a graph the edges that rules derive from its objects. */
export class PackEdges {
  readonly #graph: Graph;
  readonly #rules: readonly Rule[];
  readonly #sandbox = new Sandbox();
  /** By qualified id, for the objects that some rule matches. */
  readonly #derived = new Map<string, Derived>();
  #warnings: readonly Problem[] = [];

  private constructor(graph: Graph, rules: readonly Rule[]) {
    this.#graph = graph;
    this.#rules = rules;
  }

  static async addTo(graph: Graph, rules: readonly Rule[]): Promise<PackEdges> {
    const packEdges = new PackEdges(graph, rules);
    await packEdges.#derive(graph.nodes()).finally(() => packEdges.#sandbox.stop());
    return packEdges;
  }

  /** One for each rule that fails on some object of the graph. */
  get warnings(): readonly Problem[] {
    return this.#warnings;
  }

  derivedFrom(node: GraphNode): readonly ExtraEdge[] {
    return this.#derived.get(qualifiedId(node))?.edges ?? [];
  }

  /** Keeps the edges in step with the graph's objects until `signal` aborts. */
  async follow(signal: AbortSignal, onWarnings: () => void): Promise<void> {
    const events = new EventEmitter();
    const changed = new Set<GraphNode>();
    const unsubscribe = this.#graph.subscribe(({ type, node }) => {
      // Setting a node's edges fires an update for that node, which must not trigger the rules again.
      const isOwnChange = type === 'update' && this.#derived.get(qualifiedId(node))?.node === node;
      if (isOwnChange || !this.#rules.some((rule) => matches(rule, node))) return;
      if (type === 'delete') this.#derived.delete(qualifiedId(node));
      changed.add(node);
      events.emit('change');
    });
    try {
      while (!signal.aborted) {
        if (changed.size === 0) await once(events, 'change', { signal }).catch(() => {});
        const nodes = [...changed].filter((node) => this.#isCurrent(node));
        changed.clear();
        const before = this.#warnings;
        await this.#derive(nodes);
        if (!isDeepStrictEqual(before, this.#warnings)) onWarnings();
      }
    } finally {
      unsubscribe();
      await this.#sandbox.stop();
    }
  }

  async #derive(nodes: readonly GraphNode[]): Promise<void> {
    const results = new Map<GraphNode, Derived>();
    for (const rule of this.#rules) {
      const matched = nodes.filter((node) => matches(rule, node));
      const outcomes = await this.#sandbox.run(rule, matched.map(inputFor));
      for (const [index, outcome] of outcomes.entries()) {
        const node = matched[index] as GraphNode;
        const result: Derived = results.get(node) ?? { node, edges: [], failures: new Map() };
        const { edges, failure } = edgesIn(outcome, node);
        if (failure !== undefined) result.failures.set(rule, failure);
        append(result.edges, edges);
        results.set(node, result);
      }
    }
    // An object that changed while the rules ran is derived again in the next round.
    for (const result of results.values()) if (this.#isCurrent(result.node)) this.#apply(result);
    const failed = [...this.#derived.values()].filter(({ failures }) => failures.size > 0);
    this.#warnings = this.#rules.flatMap((rule) => warningFor(rule, failed) ?? []);
  }

  #isCurrent(node: GraphNode): boolean {
    return this.#graph.index.find(node) === node;
  }

  #apply(result: Derived): void {
    const { node, edges } = result;
    const isSame = isDeepStrictEqual(this.#derived.get(qualifiedId(node))?.edges, edges);
    this.#derived.set(qualifiedId(node), result);
    if (!isSame) this.#graph.setExtraEdges(node, edges);
  }
}

function warningFor(rule: Rule, failed: readonly Derived[]): Problem | undefined {
  const [first, ...others] = failed.filter(({ failures }) => failures.has(rule));
  if (!first) return undefined;
  const failure = first.failures.get(rule) ?? '';
  const [, line, reason = failure] = /^\S+\.rego:(\d+):\d+: (.*)/.exec(failure) ?? [];
  const objects = others.length > 0 ? `${first.node.id} and ${others.length} more` : first.node.id;
  return {
    severity: 'warning',
    code: 'pack/rule-failed',
    message: `Rule ${rule.name} failed on ${objects}: ${reason}.`,
    at: { file: rule.file, line: line === undefined ? undefined : Number(line) },
    next: 'Its edges for these objects are missing until the rule is corrected.',
  };
}
