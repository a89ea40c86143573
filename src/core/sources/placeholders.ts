import { sha256 } from '../objects/digest.js';
import type { FieldPath } from '../objects/origin.js';
import { scalarsIn } from './located.js';

const PREFIX = 'unknownvalue';
/** The prefix is a whole number of base64 groups, so a value that starts with it is recognised when encoded. */
const ENCODED_PREFIX = Buffer.from(PREFIX).toString('base64');

/**
 * Stands in for a value that cannot be read, such as an encrypted one. It is valid as a name and as
 * base64, so that renderers accept it, and it changes when `seed` does, so that a diff sees the change.
 */
export function placeholderFor(seed: string): string {
  return PREFIX + sha256(seed).slice(0, 12);
}

export function hasPlaceholder(text: string): boolean {
  return text.includes(PREFIX) || text.includes(ENCODED_PREFIX);
}

export function placeholderFields(value: unknown): FieldPath[] {
  const scalars = [...scalarsIn(value)];
  return scalars.filter(([, item]) => typeof item === 'string' && hasPlaceholder(item)).map(([path]) => path);
}

export function isPlaceholder(text: string): boolean {
  return text.startsWith(PREFIX);
}
