import { describePath } from '../objects/origin.js';
import type { PlacedFault } from './eval/export.js';
import type { Vertex } from './eval/vertex.js';
import { originOf } from './syntax/source.js';
import type { CueFault } from './types.js';

/** The field at the end of the references that lead away from a vertex. */
function referencedBy(vertex: Vertex): Vertex {
  return (
    vertex.sources?.findLast(({ target }) => target.label !== undefined && !isTemplate(target))?.target ??
    vertex
  );
}

/** A definition or hidden field only lends its shape, so the fault is with the field that uses it. */
function isTemplate(vertex: Vertex): boolean {
  return vertex.path.some((step) => /^[#_]/.test(String(step)));
}

export function reportFault({ vertex, fault }: PlacedFault): CueFault {
  const { at, cause = vertex, missing } = fault.details;
  const { path } = vertex;
  const causePath = missing === undefined ? referencedBy(cause).path : [...referencedBy(cause).path, missing];
  const declared = vertex.conjuncts.find(({ term }) => term.at);
  return {
    kind: fault.kind,
    reason: fault.reason,
    path,
    cause: causePath.length > 0 && describePath(causePath) !== describePath(path) ? causePath : undefined,
    message: fault.message,
    at: originOf(at ?? declared?.term.at),
  };
}
