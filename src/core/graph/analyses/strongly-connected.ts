interface Visit<T> {
  readonly vertex: T;
  readonly order: number;
  readonly rest: Iterator<T>;
  lowest: number;
  isOpen: boolean;
}

/**
 * Tarjan's strongly connected components, each after all that it leads to. It keeps its own stack, so a
 * chain of any length is safe.
 */
export function stronglyConnected<T>(vertices: Iterable<T>, successors: (vertex: T) => Iterable<T>): T[][] {
  const visits = new Map<T, Visit<T>>();
  const open: Visit<T>[] = [];
  const trail: Visit<T>[] = [];
  const components: T[][] = [];

  function enter(vertex: T): void {
    const order = visits.size;
    const visit = { vertex, order, lowest: order, isOpen: true, rest: successors(vertex)[Symbol.iterator]() };
    visits.set(vertex, visit);
    open.push(visit);
    trail.push(visit);
  }

  function leave(visit: Visit<T>): void {
    trail.pop();
    const parent = trail.at(-1);
    if (parent) parent.lowest = Math.min(parent.lowest, visit.lowest);
    if (visit.lowest < visit.order) return;
    const members = open.splice(open.lastIndexOf(visit));
    for (const member of members) member.isOpen = false;
    components.push(members.map(({ vertex }) => vertex));
  }

  function step(visit: Visit<T>): void {
    const next = visit.rest.next();
    const seen = next.done ? undefined : visits.get(next.value);
    if (next.done) leave(visit);
    else if (!seen) enter(next.value);
    else if (seen.isOpen) visit.lowest = Math.min(visit.lowest, seen.order);
  }

  for (const vertex of vertices) {
    if (!visits.has(vertex)) enter(vertex);
    for (let visit = trail.at(-1); visit; visit = trail.at(-1)) step(visit);
  }
  return components;
}
