import { isDeepStrictEqual } from 'node:util';
import type { FieldChange } from '../../core/diff/fields.js';
import type { Scoped } from '../../core/review/report.js';
import type { Change } from '../../core/review/types.js';
import { type DiffLine, fieldLines } from '../fields.js';
import { printable } from '../text.js';
import type { Group } from './groups.js';

const ORDER = ['delete', 'update', 'create'];

export interface ShownChange {
  group: Group<Scoped<Change>>;
  lines: DiffLine[];
}

/** The changes that a reviewer should read, with their diffs. An update whose fields are all folded is left out. */
export function shownChanges(groups: readonly Group<Scoped<Change>>[]): ShownChange[] {
  return groups
    .filter(({ first }) => first.action !== 'update' || first.fields.length > 0)
    .sort((a, b) => ORDER.indexOf(a.first.action) - ORDER.indexOf(b.first.action))
    .map((group) => ({ group, lines: [...group.first.fields.flatMap(fieldLines), ...variantLines(group)] }));
}

/** How the other environments' versions of a new object differ from the first. */
function variantLines({ first, all }: Group<Scoped<Change>>): DiffLine[] {
  if (first.action !== 'create') return [];
  const nameOf = ({ id, environment }: Scoped<Change>): string =>
    environment ? `${id} in ${environment}` : id;
  return all.slice(1).flatMap((other) => {
    const lines = differences(first, other).flatMap(fieldLines);
    const text = printable(`${nameOf(other)} differs from the above:`);
    return lines.length > 0 ? [{ sign: '#' as const, text }, ...lines] : [];
  });
}

function differences(first: Change, other: Change): FieldChange[] {
  const valuesOf = ({ fields }: Change): Map<string, unknown> =>
    new Map(fields.map(({ path, after }) => [path, after]));
  const [before, after] = [valuesOf(first), valuesOf(other)];
  return [...new Set([...before.keys(), ...after.keys()])]
    .map((path) => ({ path, before: before.get(path), after: after.get(path) }))
    .filter((field) => !isDeepStrictEqual(field.before, field.after));
}
