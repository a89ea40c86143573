import type { Fault } from '../../values/fault.js';
import { faultOf, read } from '../read.js';
import type { Vertex } from '../vertex.js';

/** The vertices below a value that count for its soundness. An optional field that fails is merely absent. */
export function childrenOf(value: Vertex): Vertex[] {
  if (value.alternatives) return [];
  const children = value.list?.items.slice() ?? [];
  for (const field of value.struct?.fields.values() ?? []) {
    if (field.presence !== 'optional') children.push(field);
  }
  return children;
}

/** The first conflict at or below a vertex. `failures` also counts lookups and operations that lack a value. */
export function findFault(vertex: Vertex, level: 'conflicts' | 'failures'): Fault | undefined {
  if (vertex.inspection === 'running' || vertex.inspection === 'sound') return undefined;
  const value = read(vertex);
  if (value.conflict) return value.conflict;
  let fault = level === 'failures' ? faultOf(value) : undefined;
  if (fault?.isPremature) fault = undefined;

  vertex.run.enter();
  vertex.inspection = 'running';
  for (const child of childrenOf(value)) fault ??= findFault(child, level);
  const isSound = !fault && level === 'failures' && value.state === 'expanded' && !value.postponed;
  vertex.inspection = isSound ? 'sound' : 'none';
  vertex.run.leave();
  return fault;
}
