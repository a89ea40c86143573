import type { CueValue } from '../../cue/types.js';
import { didYouMean } from '../../objects/suggest.js';
import { AS_LIST, AS_MAP, quoteAdvice } from '../application/advice.js';
import { alternativesOf, literalsOf } from './schema.js';

const NUMBER_OR_FLAG = /^(-?(0|[1-9]\d*)(\.\d+)?|true|false)$/;

/** Says how to fix a value that a schema refuses, if a common mistake explains it. */
export function adviceFor(value: unknown, schema: CueValue): string | undefined {
  const fits = (data: unknown): boolean => schema.unify(data).kind !== 'conflict';
  if (value === null) return 'Give it a value, or remove it.';
  if (typeof value !== 'object' && fits(String(value))) return quoteAdvice(value);
  if (typeof value === 'string' && NUMBER_OR_FLAG.test(value) && fits(JSON.parse(value))) {
    return 'Remove the quotes around the value.';
  }
  const alternatives = alternativesOf(schema);
  if (alternatives.some(({ kind }) => kind === 'list')) return AS_LIST;
  const struct = alternatives.find(({ kind }) => kind === 'struct');
  if (struct) return mapAdvice(struct);
  return typeof value === 'string' ? didYouMean(value, literalsOf(schema)) : undefined;
}

function mapAdvice(struct: CueValue): string {
  const names = struct.declaredFields().map(({ name }) => name);
  return names.length > 0 ? `Write it as a map. Its fields are ${names.join(', ')}.` : AS_MAP;
}
