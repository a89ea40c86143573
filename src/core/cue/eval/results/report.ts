import { describePath } from '../../../objects/origin.js';
import { originOf } from '../../syntax/source.js';
import type { CueFault } from '../../types.js';
import type { Vertex } from '../vertex.js';
import type { PlacedFault } from './export.js';

/** The last field that a vertex's references lead to, or the vertex itself. */
function referencedBy(vertex: Vertex): Vertex {
  const source = vertex.sources?.findLast(({ target }) => target.label !== undefined && !isTemplate(target));
  return source?.target ?? vertex;
}

/** A definition or hidden field only supplies a schema, so the fault is reported at the field that uses it. */
function isTemplate(vertex: Vertex): boolean {
  return vertex.path.some((step) => /^[#_]/.test(String(step)));
}

export function reportFault({ vertex, fault }: PlacedFault): CueFault {
  const { at, cause = vertex, missing } = fault.details;
  const { path } = vertex;
  const referencedPath = referencedBy(cause).path;
  const causePath = missing === undefined ? referencedPath : [...referencedPath, missing];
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
