export interface Digraph<T> {
  targetsOf(vertex: T): readonly T[];
  /** The name that a cycle's message shows, if it should show the vertex. */
  nameOf(vertex: T): string | undefined;
}

interface Visit<T> {
  vertex: T;
  targets: Iterator<T>;
}

/**
 * Orders each vertex after all that it leads to, depth first from each start. It does not recurse, so long chains
 * are safe.
 */
export function postOrder<T>(starts: Iterable<T>, graph: Digraph<T>): T[] {
  const done = new Set<T>();
  const open = new Set<T>();
  const trail: Visit<T>[] = [];

  function enter(vertex: T): void {
    if (done.has(vertex)) return;
    if (open.has(vertex)) throw cycleError([...open], vertex, graph);
    open.add(vertex);
    trail.push({ vertex, targets: graph.targetsOf(vertex).values() });
  }

  for (const start of starts) {
    enter(start);
    for (let visit = trail.at(-1); visit; visit = trail.at(-1)) {
      const target = visit.targets.next();
      if (target.done) {
        trail.pop();
        open.delete(visit.vertex);
        done.add(visit.vertex);
      } else {
        enter(target.value);
      }
    }
  }
  return [...done];
}

function cycleError<T>(trail: T[], repeated: T, graph: Digraph<T>): Error {
  const members = trail.slice(trail.indexOf(repeated)).flatMap((vertex) => graph.nameOf(vertex) ?? []);
  return new Error(`Dependency cycle detected: ${[...members, members[0]].join(' => ')}`);
}
