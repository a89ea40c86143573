import { setOwn } from '../../../objects/data.js';
import { exactInteger } from '../../../objects/integers.js';
import type { Atom } from '../../values/atoms.js';
import { Decimal } from '../../values/decimal.js';
import { Fault, invalid, notConcrete } from '../../values/fault.js';
import { isRegular, nameOf } from '../../values/keys.js';
import { concrete, read } from '../read.js';
import { Vertex } from '../vertex.js';
import { describe } from './describe.js';
import { childrenOf } from './find-fault.js';

export interface PlacedFault {
  vertex: Vertex;
  fault: Fault;
}

/** Every conflict at or below a vertex, in hidden fields and definitions too. */
export function collectConflicts(vertex: Vertex, found: PlacedFault[]): void {
  if (vertex.inspection === 'sound') return;
  const value = read(vertex);
  if (value.conflict) {
    found.push({ vertex, fault: value.conflict });
    return;
  }
  // Data alone cannot conflict, and an input may be far larger than what is read of it.
  if (vertex.conjuncts.length === 1 && vertex.conjuncts[0]?.term.kind === 'data') return;
  vertex.run.enter();
  for (const child of childrenOf(value)) collectConflicts(child, found);
  vertex.run.leave();
}

/** The JSON data of a vertex. It is of no use if any fault was added to `found`. */
export function exportData(vertex: Vertex, found: PlacedFault[]): unknown {
  const result = concrete(vertex);
  const exported = result instanceof Fault || result instanceof Vertex ? result : exportAtom(result);
  if (exported instanceof Fault) found.push({ vertex, fault: exported });
  const value = read(vertex);
  if (value.conflict || value.alternatives || (!value.struct && !value.list)) return exported;

  vertex.run.enter();
  const fields = exportFields(value, found);
  const items = value.list?.items.map((item) => exportData(item, found));
  vertex.run.leave();
  return exported instanceof Vertex ? (items ?? fields) : exported;
}

function exportFields(value: Vertex, found: PlacedFault[]): Record<string, unknown> {
  const data: Record<string, unknown> = {};
  for (const [key, field] of value.struct?.fields ?? []) {
    if (field.presence === 'optional') continue;
    if (!isRegular(key)) collectConflicts(field, found);
    else if (field.presence === 'regular') setOwn(data, nameOf(key), exportData(field, found));
    else found.push({ vertex: field, fault: read(field).conflict ?? notConcrete(describe(field)) });
  }
  return data;
}

function exportAtom(atom: Atom): unknown {
  if (atom instanceof Uint8Array) return Buffer.from(atom).toString('base64');
  if (typeof atom !== 'bigint' && !(atom instanceof Decimal)) return atom;
  if (typeof atom === 'bigint' && BigInt.asIntN(64, atom) === atom) return exactInteger(atom);
  const number = Number(String(atom));
  const isKept = Number.isFinite(number) && (atom instanceof Decimal || BigInt(number) === atom);
  return isKept ? number : invalid(`${atom} is too large for a JSON number; write it as a string`);
}
