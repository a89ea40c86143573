import {
  boolYaml11Tag,
  CORE_SCHEMA,
  defineMappingTag,
  defineScalarTag,
  defineSequenceTag,
  FAILSAFE_SCHEMA,
  mapTag,
  mergeTag,
  NOT_RESOLVED,
  nullCoreTag,
  type Schema,
  seqTag,
} from 'js-yaml';
import { isMap } from '../data.js';
import type { Dialect } from './types.js';

const INTEGER = /^([-+]?)(0x[\da-f]+|0o[0-7]+|0b[01]+|0[0-7]*|[1-9]\d*)$/i;
const FLOAT = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;

/** A number as Go reads it. Base 60 (`1:30`) and dates are not numbers there. */
export function parseGoNumber(text: string): number | undefined {
  if (!/^[-+.\d]/.test(text)) return undefined;
  // After a leading dot, Go takes an underscore only between digits.
  if (text.startsWith('.') && /\D_|_(?!\d)/.test(text)) return undefined;
  const plain = text.replaceAll('_', '');
  const [, sign, digits] = INTEGER.exec(plain) ?? [];
  if (digits !== undefined) {
    const magnitude = Number(digits.replace(/^0(?=\d)/, '0o'));
    return sign === '-' ? 0 - magnitude : magnitude;
  }
  return FLOAT.test(plain) && Number.isFinite(Number(plain)) ? Number(plain) : undefined;
}

const readOnly = { identify: (): boolean => false };

const goNumberTags = ['int', 'float'].map((name) =>
  defineScalarTag(`tag:yaml.org,2002:${name}`, {
    ...readOnly,
    implicit: name === 'int',
    implicitFirstChars: [...'+-.0123456789'],
    resolve: (text) => parseGoNumber(text) ?? NOT_RESOLVED,
  }),
);

const textTags = [
  defineScalarTag('tag:yaml.org,2002:timestamp', { ...readOnly, resolve: (text) => text }),
  defineScalarTag('tag:yaml.org,2002:binary', {
    ...readOnly,
    resolve: (text) => Buffer.from(text, 'base64').toString(),
  }),
];

/** Go's parser reads past a local tag such as `!Ref`, and CI files in a scanned folder hold them. */
const localTags = [
  defineScalarTag('!', { ...readOnly, matchByTagPrefix: true, resolve: (text) => text }),
  defineSequenceTag('!', { ...seqTag, ...readOnly, matchByTagPrefix: true }),
  defineMappingTag('!', { ...mapTag, ...readOnly, matchByTagPrefix: true }),
];

const goSchema = FAILSAFE_SCHEMA.withTags(nullCoreTag, boolYaml11Tag, goNumberTags, textTags, localTags);

export const SCHEMAS: Readonly<Record<Dialect, Schema>> = {
  kubectl: goSchema.withTags(mergeTag),
  core: CORE_SCHEMA.withTags(mergeTag),
};

/** Merges as Go does, where `<<` replaces the keys written above it. By the YAML standard they would stay. */
export const GO_MERGE_SCHEMA: Schema = goSchema.withTags(
  defineMappingTag(mapTag.tagName, {
    ...mapTag,
    addPair: (map, key, value) => {
      const sources = [value].flat();
      if (key !== '<<' || !sources.every(isMap)) return mapTag.addPair(map, key, value);
      for (const [name, item] of sources.reverse().flatMap(Object.entries)) mapTag.addPair(map, name, item);
      return '';
    },
  }),
);
