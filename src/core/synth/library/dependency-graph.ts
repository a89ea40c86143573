import type { IConstruct, Node } from 'constructs';
import { type Digraph, postOrder } from './internal/topology.js';
import { inWalkOrder } from './internal/tree.js';

const VERTICES: Digraph<DependencyVertex> = {
  targetsOf: (vertex) => vertex.outbound,
  nameOf: (vertex) => vertex.value?.node.path,
};

/** A construct in a `DependencyGraph`. */
export class DependencyVertex {
  readonly #outbound = new Set<DependencyVertex>();
  readonly #inbound = new Set<DependencyVertex>();

  /** The root of a graph has no value. */
  constructor(readonly value: IConstruct | undefined = undefined) {}

  /** What this depends on. */
  get outbound(): DependencyVertex[] {
    return [...this.#outbound];
  }

  /** What depends on this. */
  get inbound(): DependencyVertex[] {
    return [...this.#inbound];
  }

  /** Adds a dependency. Throws if that would close a cycle. */
  addChild(dependency: DependencyVertex): void {
    if (this.#inbound.size > 0 || dependency === this) {
      const targetsOf = (vertex: DependencyVertex): DependencyVertex[] =>
        vertex === this ? [dependency] : vertex.outbound;
      postOrder<DependencyVertex>([this], { ...VERTICES, targetsOf });
    }
    this.#outbound.add(dependency);
    dependency.#inbound.add(this);
  }

  /** This construct and all that it depends on, dependencies first. */
  topology(): IConstruct[] {
    return postOrder([this], VERTICES).flatMap((vertex) => vertex.value ?? []);
  }
}

/** The stated dependencies among the constructs at or under a node. */
export class DependencyGraph {
  /** Depends on every construct that nothing else depends on. */
  readonly root: DependencyVertex = new DependencyVertex();

  constructor(node: Node) {
    const vertices = new Map(
      inWalkOrder(node.findAll()).map((construct) => [construct, new DependencyVertex(construct)]),
    );
    const targetsOf = (source: IConstruct): IConstruct[] =>
      source.node.dependencies.filter((target) => target !== source && vertices.has(target));
    // Dependencies come first, so each vertex gets its edges before anything points at it, and no search for cycles is
    // needed.
    for (const source of postOrder(vertices.keys(), { targetsOf, nameOf: ({ node }) => node.path })) {
      const targets = targetsOf(source).flatMap((target) => vertices.get(target) ?? []);
      for (const target of targets) vertices.get(source)?.addChild(target);
    }
    for (const vertex of vertices.values()) {
      if (vertex.inbound.length === 0) this.root.addChild(vertex);
    }
  }

  /** All the constructs, dependencies first. */
  topology(): IConstruct[] {
    return this.root.topology();
  }
}
