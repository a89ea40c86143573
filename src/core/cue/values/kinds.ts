import type { ConcreteKind } from '../types.js';

/** A set of kinds, one bit each. */
export type Kinds = number;

export const KIND = {
  null: 1,
  bool: 2,
  int: 4,
  float: 8,
  string: 16,
  bytes: 32,
  list: 64,
  struct: 128,
} as const;
export const NUMBER_KINDS: Kinds = KIND.int | KIND.float;
export const ALL_KINDS: Kinds = 255;

export function kindNames(kinds: Kinds): ConcreteKind[] {
  return (Object.keys(KIND) as ConcreteKind[]).filter((name) => KIND[name] & kinds);
}

/** The CUE text of a type. */
export function describeKinds(kinds: Kinds): string {
  if (kinds === ALL_KINDS) return '_';
  return kindNames(kinds)
    .join(' | ')
    .replace('int | float', 'number')
    .replace('list', '[...]')
    .replace('struct', '{...}');
}
