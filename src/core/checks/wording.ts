import type { GraphNode } from '../graph/types.js';

/** How a message names the object that it is about. A live object has no file to say where it is. */
export function describeObject({ kind, name, namespace, live }: GraphNode): string {
  return live && namespace !== '' ? `${kind} "${name}" in ${namespace}` : `${kind} "${name}"`;
}
