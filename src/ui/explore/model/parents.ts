import { Multimap } from '../../../core/graph/multimap.js';
import { CONNECTS_TO } from '../../../core/graph/network/connections.js';
import { ownerOf } from '../../../core/graph/owners.js';
import { isBuiltIn } from '../../../core/graph/resolve/expected.js';
import type { Graph } from '../../../core/graph/store/graph.js';
import type { Edge, GraphNode } from '../../../core/graph/types.js';

/** A chain of owners that is longer than this, as a loop is, is not nested. */
const MOST_OWNERS = 8;

/** Decides what an object stands under in the tree: its owner, or else the one workload that it serves. */
export class Parents {
  readonly #graph: Graph;
  readonly #workloadsServed = new Multimap<string>();

  constructor(graph: Graph) {
    this.#graph = graph;
  }

  learn(edge: Edge): void {
    // A Service stands under the workload behind it, whichever others call it.
    if (edge.type === CONNECTS_TO) return;
    const [from, to] = [this.#graph.node(edge.from), this.#graph.node(edge.to)];
    if (!from || !to || from.namespace !== to.namespace) return;
    const [workload, other] = from.facts.pods ? [from, to] : [to, from];
    if (workload.facts.pods && !other.facts.pods && !this.#localOwnerOf(workload))
      this.#workloadsServed.add(other.id, workload.id);
  }

  /** An id, or nothing for an object that stands directly under its namespace. */
  of(node: GraphNode): string | undefined {
    const owner = this.#localOwnerOf(node);
    if (owner) return this.#chainEnds(owner) ? owner.id : undefined;
    const [workload, another] = this.#workloadsServed.get(node.id);
    return workload && !another && !isBuiltIn(this.#graph, node) ? workload : undefined;
  }

  #localOwnerOf(node: GraphNode): GraphNode | undefined {
    const owner = ownerOf(this.#graph, node);
    return owner?.namespace === node.namespace ? owner : undefined;
  }

  #chainEnds(first: GraphNode): boolean {
    let owner: GraphNode | undefined = first;
    for (let step = 0; owner && step < MOST_OWNERS; step++) owner = this.#localOwnerOf(owner);
    return owner === undefined;
  }
}
