import type { Construct } from 'constructs';
import { sha256 } from '../../objects/digest.js';

const MAX_LENGTH = 63;
const HASH_LENGTH = 8;
const FILLER_WORD = /^(default|resource|)$/i;

export interface NameOptions {
  /** @default 63 */
  readonly maxLen?: number;
  /** More parts for the name, after the construct's path. They do not change the hash. */
  readonly extra?: string[];
  /** @default "-" */
  readonly delimiter?: string;
  /** @default true */
  readonly includeHash?: boolean;
}

interface Alphabet {
  /** A single part that matches this pattern is used as the whole name. */
  ready: RegExp;
  clean(part: string): string;
}

const DNS_LABEL: Alphabet = {
  ready: /^[a-z\d-]+$/,
  clean: (part) => part.toLowerCase().replace(/[^\w.-]/g, ''),
};

const LABEL_VALUE: Alphabet = {
  ready: /^(([a-zA-Z\d][\w.-]*)?[a-zA-Z\d])?$/,
  clean: (part) => part.replace(/[^\w.-]/g, ''),
};

/** Stable names from a construct's path. */
export class Names {
  /** A lower-case name for an object, such as `web-api-c8d2ea31`. */
  static toDnsLabel(scope: Construct, options: NameOptions = {}): string {
    return nameFor(scope, DNS_LABEL, options);
  }

  /** A value for a label. It keeps the case of the path. */
  static toLabelValue(scope: Construct, options: NameOptions = {}): string {
    if (/[^\w.-]/.test(options.delimiter ?? '')) {
      throw new Error('A label value\'s delimiter may hold only letters, digits, "-", "_" and ".".');
    }
    return nameFor(scope, LABEL_VALUE, options).replace(/^[^a-zA-Z\d]+/, '');
  }

  private constructor() {}
}

function nameFor(scope: Construct, alphabet: Alphabet, options: NameOptions): string {
  const { maxLen = MAX_LENGTH, extra = [], delimiter = '-', includeHash = true } = options;
  if (includeHash && maxLen < HASH_LENGTH) {
    throw new Error(`minimum max length for object names is ${HASH_LENGTH} (required for hash)`);
  }
  const given = [...scope.node.path.split('/'), ...extra];
  const [first = ''] = given;
  if (given.length === 1 && first.length <= maxLen && alphabet.ready.test(first)) return first;

  const parts = given.map((part) => alphabet.clean(part).slice(0, maxLen));
  if (includeHash) parts.push(hashOf(scope));
  const distinct = parts.filter((part, index) => part !== parts[index - 1]);
  // Parts are kept from the last one backward, so that the most specific parts survive truncation.
  const fitting = distinct.reverse().join('/').slice(0, maxLen).split('/').reverse();
  const words = fitting
    .filter((part) => part !== '')
    .join(delimiter)
    .split(delimiter);
  return words.filter((word) => !FILLER_WORD.test(word)).join(delimiter);
}

function hashOf({ node }: Construct): string {
  const hash = process.env.CDK8S_LEGACY_HASH ? sha256(node.path) : node.addr;
  return hash.slice(0, HASH_LENGTH);
}
