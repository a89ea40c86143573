import { type DataMap, describeType, isMap } from '../../objects/data.js';
import { type MapShape, type Shape, text } from '../model/shapes.js';
import { at } from '../places.js';
import { joinWords, type Report } from '../report.js';
import { adviceOnType } from './advice.js';
import { type Position, subject } from './position.js';

// Content must pass these checks before it can be merged, even when the schema is not checked.

const TYPES: Record<Shape['kind'], { name: string; holds: (value: unknown) => boolean }> = {
  text: { name: 'a string', holds: (value) => typeof value === 'string' },
  flag: { name: 'true or false', holds: (value) => typeof value === 'boolean' },
  integer: { name: 'a whole number', holds: Number.isInteger },
  list: { name: 'a list', holds: Array.isArray },
  map: { name: 'a map', holds: isMap },
  struct: { name: 'a map', holds: isMap },
};

const ENTRY = text('A value.');

export function checkType(value: unknown, shape: Shape, position: Position, report: Report): boolean {
  const { name, holds } = TYPES[shape.kind];
  if (holds(value)) return true;
  const isEmptyItem = value === null && position.within.kind === 'list';
  report.error('wrong-type', {
    message: `${subject(position)} must be ${name}, but ${whatItIs(value, shape)}.`,
    // An empty item has no text to point at.
    at: isEmptyItem ? at(position.collection) : at(position.collection, position.key),
    next: isEmptyItem ? 'Fill it in, or remove its "-".' : adviceOnType(value, shape),
  });
  return false;
}

function whatItIs(value: unknown, shape: Shape): string {
  if (value === null) return 'is empty';
  if (shape.kind === 'integer' && (typeof value === 'number' || typeof value === 'bigint'))
    return `is ${value}`;
  return `YAML reads it as ${describeType(value)}`;
}

export function checkEntries(entries: DataMap, shape: MapShape, above: Position, report: Report): void {
  if (shape.holds !== 'text') return;
  for (const key of Object.keys(entries)) {
    checkType(entries[key], ENTRY, { collection: entries, key, within: shape, above }, report);
  }
}

export function reportSeveralMembers(
  value: DataMap,
  members: readonly string[],
  position: Position | undefined,
  report: Report,
): void {
  report.error('ambiguous-union', {
    message: `${subject(position)} sets ${joinWords(members, 'and')}, but may have only one of them.`,
    at: at(value, members[1], 'key'),
    next: 'Keep one, or check the indentation.',
  });
}
