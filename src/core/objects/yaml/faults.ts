import type { ErrorCode } from 'yaml';
import { LIMITS } from '../limits.js';
import { type Diagnosis, diagnose } from './diagnose.js';

/* What the reader says about a document. No message quotes a value, which may be a secret. */

export interface Fault extends Diagnosis {
  /** Default: `yaml/syntax`. */
  readonly code?: string;
}

export type Advice = Omit<Fault, 'offset'>;

export const TOO_MANY_TOKENS: Advice = {
  code: 'yaml/too-large',
  message: `This document has more than ${LIMITS.tokens} tokens, the limit for one with anchors, tags or mistakes.`,
  next: 'Give each object a document of its own.',
};
export const TOO_DEEP: Advice = {
  code: 'yaml/too-deep',
  message: `This is nested deeper than the limit of ${LIMITS.nesting} levels.`,
  next: 'Flatten the data, or put it in a string.',
};
export const UNKNOWN_ALIAS_OR_TAG: Advice = {
  message: 'This value starts with * or !, but is not a known alias or tag.',
  next: 'If it is text, put it in quotes. An alias needs its &anchor earlier in the same document.',
};
export const WRONG_TAG: Advice = {
  message: 'This value is not of the type that its tag names.',
  next: 'Correct the value, or remove the tag.',
};
export const BAD_MERGE: Advice = {
  message: 'A << merge takes a map or a list of maps, and this is neither.',
  next: 'Name the anchor of a map, as in `<<: *defaults`. For a key called <<, use quotes.',
};
export const COLLECTION_AS_KEY: Advice = {
  message: 'This key is a map or a list, and a key must be text.',
  next: 'Put it in quotes, or remove the extra brackets.',
};
export const CONTROL_CHARACTER: Advice = {
  message: 'This is a control character, which YAML does not allow.',
  next: 'Remove it, or write it as an escape between double quotes.',
};

export function aliasLimit(limit: string): Advice {
  return {
    code: 'yaml/alias-limit',
    message: `The aliases in this document expand past the limit of ${limit}.`,
    next: 'Look for an anchor that contains itself, or for aliases of aliases, and write those values out.',
  };
}

export function duplicateKey(key: string): Advice {
  return {
    code: 'yaml/duplicate-key',
    message: `The key "${key}" appears twice in one map.`,
    next: 'Remove one of the two, or put a line with --- between them if they belong to two documents.',
  };
}

/** The parser's own messages quote the text, so each of its codes has a reason here. */
const REASONS: Partial<Record<ErrorCode, string>> = {
  BAD_INDENT: 'the indentation is wrong, or a bracket is not closed',
  BLOCK_AS_IMPLICIT_KEY: 'a key is on the same line as another, or is indented too far',
  BLOCK_IN_FLOW: 'a block is inside brackets',
  KEY_OVER_1024_CHARS: 'a key is longer than 1024 characters',
  MISSING_CHAR: 'a quote, bracket, comma, colon or dash is missing',
  MULTILINE_IMPLICIT_KEY: 'a key has no colon on its line',
  MULTIPLE_DOCS: 'two documents run into each other',
};

/** Matches up to the content of the first later line that has a key, unless the first line has one itself. */
const LINES_ABOVE_KEY = /^(?:(?!.*:\s).*\n){1,100} */;

/** Explains an error of the `yaml` package by the mistake that most likely caused it. */
export function syntaxFault(code: ErrorCode, text: string, offset: number): Fault {
  if (code === 'BAD_DQ_ESCAPE') {
    return {
      offset,
      message: 'Between double quotes, a backslash starts an escape, and this is none.',
      next: 'Double the backslash, or in YAML use single quotes.',
    };
  }
  // The parser takes a key that is indented too far for more of the value above it, and points at that value.
  const aboveKey =
    code === 'BLOCK_AS_IMPLICIT_KEY' ? LINES_ABOVE_KEY.exec(text.slice(offset))?.[0] : undefined;
  return likelyFault(text, offset + (aboveKey?.length ?? 0), {
    message: `This is not valid YAML or JSON: ${REASONS[code] ?? 'something unexpected is here'}.`,
    next: 'Check the indentation, quotes and brackets on this line and the one before.',
  });
}

/** A well-known mistake near an offset, or else the general advice. */
export function likelyFault(text: string, offset: number, general: Advice): Fault {
  return diagnose(text, offset) ?? { ...general, offset };
}
