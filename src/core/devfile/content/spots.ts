import { describeType, isMap, stringAt } from '../../objects/data.js';
import { describePath } from '../../objects/origin.js';
import type { ListShape, Shape } from '../model/shapes.js';
import { at, type Key } from '../places.js';
import type { Report } from '../report.js';

const LONGEST_KEY = 100;

/** An entry of a map or list, with the name that messages give it: `components[runtime].container`. */
export interface Spot {
  holder: object;
  key: Key;
  label: string;
}

export function inside(label: string, key: string): string {
  const step = describePath([key.slice(0, LONGEST_KEY)]);
  return label === '' || step.startsWith('[') ? label + step : `${label}.${step}`;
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
    advice: 'Write true or false, without quotes.',
  },
  integer: { name: 'a whole number', holds: Number.isInteger, advice: 'Write digits only, without quotes.' },
  list: { name: 'a list', holds: Array.isArray, advice: 'Start each item with "- ".' },
  map: { name: 'a map', holds: isMap, advice: 'Write each entry as `key: value`.' },
  struct: { name: 'a map', holds: isMap, advice: 'Write each field as `key: value`, or {} for none.' },
};

export function checkType(value: unknown, kind: Shape['kind'], spot: Spot, report: Report): boolean {
  const { name, holds, advice } = TYPES[kind];
  if (holds(value)) return true;
  report.error('wrong-type', {
    message: `${spot.label} must be ${name}, but YAML reads it as ${describeType(value)}.`,
    at: at(spot.holder, spot.key),
    next: value === null && kind !== 'struct' ? 'Give it a value, or remove it.' : advice,
  });
  return false;
}
