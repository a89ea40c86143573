import { sha256 } from '../../objects/digest.js';
import type { Devfile } from '../model/devfile.js';

const LONGEST_LABEL = 63;
const HASH_LENGTH = 8;

/** `metadata.name` in a form that every kind of object accepts. A Service's name starts with a letter. */
export function baseName({ metadata }: Pick<Devfile, 'metadata'>): string {
  const words = (metadata?.name ?? '').toLowerCase().match(/[a-z0-9]+(-+[a-z0-9]+)*/g) ?? ['devfile'];
  const name = words.join('-');
  return joinName(/^\d/.test(name) ? `app-${name}` : name);
}

/** Builds a DNS label. A name that is too long is shortened, and ends in a hash to stay unique. */
export function joinName(...parts: string[]): string {
  const name = parts.join('-');
  if (name.length <= LONGEST_LABEL) return name;
  const hash = sha256(name).slice(0, HASH_LENGTH);
  return `${name.slice(0, LONGEST_LABEL - HASH_LENGTH - 1)}-${hash}`;
}
