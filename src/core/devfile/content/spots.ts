import { type DataMap, describeType, isMap, stringAt } from '../../objects/data.js';
import type { ListShape, Shape } from '../model/shapes.js';
import { at, type Key } from '../places.js';
import { type Report, series } from '../report.js';

const LONGEST_KEY = 100;

/** An entry of a map or list, with the name that messages give it: `components[runtime].container`. */
export interface Spot {
  holder: object;
  key: Key;
  label: string;
}

export function inside(label: string, key: string): string {
  const shown = key.slice(0, LONGEST_KEY);
  if (!/^[\w$-]+$/.test(shown)) return `${label}[${JSON.stringify(shown)}]`;
  return label === '' ? shown : `${label}.${shown}`;
}

/** An item goes by its name where it has one: that holds across files, as an index does not. */
export function spotOfItem(items: readonly unknown[], index: number, shape: ListShape, label: string): Spot {
  const name = shape.key === undefined ? undefined : stringAt(items, [index, shape.key]);
  return { holder: items, key: index, label: `${label}[${name?.slice(0, LONGEST_KEY) || index}]` };
}

export function subject(label: string): string {
  return label || 'The devfile';
}

const TYPES: Record<Shape['kind'], { name: string; holds: (value: unknown) => boolean; advice: string }> = {
  text: { name: 'a string', holds: (value) => typeof value === 'string', advice: 'Put the value in quotes.' },
  flag: {
    name: 'true or false',
    holds: (value) => typeof value === 'boolean',
    advice: 'Write true or false, without quotes. To YAML 1.2, yes and no are strings.',
  },
  integer: { name: 'a whole number', holds: Number.isInteger, advice: 'Write digits only, without quotes.' },
  list: { name: 'a list', holds: Array.isArray, advice: 'Start each item with "- ".' },
  map: { name: 'a map', holds: isMap, advice: 'Write each entry as `key: value`.' },
  struct: { name: 'a map', holds: isMap, advice: 'Write each field as `key: value`, or {} for none.' },
};

export function checkType(value: unknown, kind: Shape['kind'], spot: Spot, report: Report): boolean {
  if (TYPES[kind].holds(value)) return true;
  const { name, advice } = TYPES[kind];
  report.error('wrong-type', {
    message: `${spot.label} must be ${name}, but YAML reads it as ${describeType(value)}.`,
    at: at(spot.holder, spot.key),
    next: value === null && kind !== 'struct' ? 'Give it a value, or remove it.' : advice,
  });
  return false;
}

export function checkEntriesAreText(entries: DataMap, label: string, report: Report): void {
  for (const [key, entry] of Object.entries(entries)) {
    checkType(entry, 'text', { holder: entries, key, label: inside(label, key) }, report);
  }
}

export function reportSeveralMembers(
  value: DataMap,
  members: readonly string[],
  label: string,
  report: Report,
): void {
  const message = `${label} sets ${series(members, 'and')}, but may have only one of them.`;
  report.error('ambiguous-union', { message, at: at(value, members[1], 'key'), next: 'Keep one.' });
}
