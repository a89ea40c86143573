import type { CueValue } from '../../cue/types.js';
import { type DataMap, isMap } from '../../objects/data.js';

const KIND_NAMES: Readonly<Record<string, string>> = {
  string: 'a string',
  int: 'a whole number',
  number: 'a number',
  float: 'a number with a decimal point',
  bool: 'true or false',
  null: 'null',
  bytes: 'bytes',
  list: 'a list',
  struct: 'a map',
};

/** The alternatives of a schema, without a default that only picks one of the others, as in `*1 | int`. */
export function alternativesOf(schema: CueValue): CueValue[] {
  const disjuncts = schema.disjuncts();
  const others = disjuncts.filter(({ isDefault }) => !isDefault).map(({ value }) => value);
  function isCovered(choice: CueValue): boolean {
    if (choice.kind === 'struct') return false;
    const exported = choice.export();
    return exported.ok && others.some((other) => other.unify(exported.data).conflicts().length === 0);
  }
  return disjuncts
    .filter(({ value, isDefault }) => !isDefault || !isCovered(value))
    .map(({ value }) => value);
}

/** The strings among a schema's alternatives: both of `"TCP" | "UDP"`. */
export function literalsOf(schema: CueValue): string[] {
  return alternativesOf(schema).flatMap((alternative) => {
    const exported = alternative.kind === 'string' ? alternative.export() : undefined;
    return exported?.ok ? [String(exported.data)] : [];
  });
}

/** What a schema accepts, in words: `a string`, or `"TCP", "UDP" or "SCTP"`. */
export function describeExpected(schema: CueValue): string {
  const phrases = [...new Set(alternativesOf(schema).map(describeAlternative))];
  const last = phrases.pop();
  return phrases.length > 0 ? `${phrases.join(', ')} or ${last}` : (last ?? 'another value');
}

function describeAlternative(schema: CueValue): string {
  if (schema.kind === 'struct' || schema.kind === 'list') return KIND_NAMES[schema.kind] ?? '';
  return inWords(schema.describe());
}

/** `a whole number (>0)` for the CUE text `int & >0`. */
function inWords(text: string): string {
  const [type = '', ...limits] = text.split(' & ');
  const name = KIND_NAMES[type];
  if (name === undefined) return text.replace(/^_$/, 'any value').replace(/^=~/, 'a string that matches ');
  return limits.length > 0 ? `${name} (${limits.join(' and ')})` : name;
}

/** Of a schema's alternatives, the map or list that this data was most likely meant to be. */
export function closestAlternative(schema: CueValue, data: unknown): CueValue | undefined {
  const alternatives = alternativesOf(schema);
  if (Array.isArray(data)) return alternatives.find(({ kind }) => kind === 'list');
  if (!isMap(data)) return undefined;
  const structs = alternatives.filter(({ kind }) => kind === 'struct');
  return structs.toSorted((first, second) => likeness(second, data) - likeness(first, data))[0];
}

/**
 * Scores one point for each field that both have, and takes one away where a fixed value, as in `type: "pvc"`,
 * differs.
 */
function likeness(struct: CueValue, data: DataMap): number {
  let score = 0;
  for (const { name, value } of struct.declaredFields()) {
    if (!Object.hasOwn(data, name)) continue;
    const isFixed = value.kind === 'string' && !value.hasDefault;
    score += isFixed && value.unify(data[name]).kind === 'conflict' ? -1 : 1;
  }
  return score;
}
