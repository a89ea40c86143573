import type { Component } from './model.js';

/** For each component's name, the components that it waits for through `dependsOn` and `inputs`. */
export function prerequisitesOf(components: readonly Component[]): Map<string, string[]> {
  const producers = new Map(
    components.flatMap(({ name, outputs }) => outputs.map((output) => [output.name, name] as const)),
  );
  return new Map(
    components.map(({ name, dependsOn, inputs }) => {
      const suppliers = inputs.flatMap(({ from }) => producers.get(from) ?? []);
      return [name, [...new Set([...dependsOn, ...suppliers])]];
    }),
  );
}

/** The names on one cycle, or none. It keeps a stack of its own, since a chain may be as long as the app. */
export function findCycle(edges: ReadonlyMap<string, readonly string[]>): string[] {
  const unexplored = new Map(Array.from(edges, ([name, targets]) => [name, [...targets]]));
  for (const start of edges.keys()) {
    const trail = [start];
    const onTrail = new Set(trail);
    for (let current = trail.at(-1); current !== undefined; current = trail.at(-1)) {
      const next = unexplored.get(current)?.pop();
      if (next === undefined) {
        trail.pop();
        onTrail.delete(current);
      } else if (onTrail.has(next)) {
        return trail.slice(trail.indexOf(next));
      } else {
        trail.push(next);
        onTrail.add(next);
      }
    }
  }
  return [];
}
