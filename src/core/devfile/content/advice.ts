import { type DataMap, getOwn } from '../../objects/data.js';
import { nearest } from '../../objects/suggest.js';
import { type Edition, isNewer, SCHEMA_VERSIONS, type SchemaVersion } from '../model/editions.js';
import { fieldsIn } from '../model/inspect.js';
import type { Shape, StructShape } from '../model/shapes.js';
import { joinWords } from '../report.js';
import type { Position } from './position.js';

// These functions write the advice that follows each kind of schema error.

const SHORTEST_WORD = 4;

export function adviceOnType(value: unknown, shape: Shape): string {
  if (shape.kind === 'struct') return `Indent its fields under it, or write ${sketch(shape)}.`;
  if (value === null) return shape.required ? 'Give it a value.' : 'Give it a value, or remove it.';
  switch (shape.kind) {
    case 'text':
      return typeof value === 'object'
        ? 'Write one value. To keep several lines as text, put | before them.'
        : 'Put the value in quotes.';
    case 'flag':
      return 'Write true or false, without quotes. To YAML 1.2, yes and no are strings.';
    case 'integer':
      return String(value).includes('{{')
        ? 'Write the number out: variables are not substituted here.'
        : 'Write digits only, without quotes.';
    case 'list':
      return `Start each item with "- ", or write [${sketch(shape.item)}].`;
    case 'map':
      return 'Write each entry as `key: value`.';
  }
}

/** An outline of a value's required fields, such as `{name: …, value: …}`. */
function sketch(shape: Shape): string {
  if (shape.kind !== 'struct') return '…';
  const [firstMember] = shape.union?.members ?? [];
  const needed = Object.entries(shape.fields).filter(
    ([name, field]) => field.required || name === firstMember,
  );
  return `{${needed.map(([name]) => `${name}: …`).join(', ')}}`;
}

export function adviceOnMissing(name: string, { doc }: Shape): string {
  return `Add ${name}: ${doc.charAt(0).toLowerCase()}${doc.slice(1)}`;
}

/** Advice for a field or value that exists only in other schema versions. */
export function adviceOnVersion(edition: Edition, hasIt: (version: SchemaVersion) => boolean): string {
  const first = SCHEMA_VERSIONS.find(hasIt);
  if (!first) return 'Remove it: only a DevWorkspace can have it.';
  if (edition !== 'workspace' && isNewer(first, edition)) return `Set schemaVersion to ${first} or later.`;
  return `Remove it: the last version that has it is ${SCHEMA_VERSIONS.findLast(hasIt)}.`;
}

/** `meant` is the field that the author probably intended. `position` is that of the enclosing struct. */
export function adviceOnUnknown(
  name: string,
  struct: { value: DataMap; shape: StructShape; position: Position | undefined },
  edition: Edition,
): { next: string; meant?: string } {
  if (name.startsWith('$')) return { next: 'Remove it: overrides have no patch directives.' };
  const known = fieldsIn(edition, struct.shape).all.map((field) => field.name);
  const absent = known.filter((field) => !(field in struct.value));
  const inner = known.find((field) => field in struct.value && hasField(struct.shape.fields[field], name));
  if (inner) return { next: `Indent it under ${inner}.` };
  const meant = nearest(name, known) ?? absent.find((field) => isOtherWordFor(field, name));
  if (meant) return { next: `Did you mean "${meant}"?`, meant };
  if (hasField(struct.position?.within, name))
    return { next: `Indent it less, to stand beside ${struct.position?.key}.` };
  return { next: `Remove it, or check its indentation. The fields here are ${joinWords(known, 'and')}.` };
}

function hasField(shape: Shape | undefined, name: string): boolean {
  return shape?.kind === 'struct' && getOwn(shape.fields, name) !== undefined;
}

/** Finds the field behind a common mix-up, such as `port` for `targetPort` or `mountPath` for `path`. */
function isOtherWordFor(field: string, written: string): boolean {
  if (field === 'id') return written === 'name';
  const [ours, theirs] = [field.toLowerCase(), written.toLowerCase()];
  return theirs.length >= SHORTEST_WORD && (ours.includes(theirs) || theirs.endsWith(ours));
}
