import type { YAMLException } from 'js-yaml';
import { UserError } from '../errors.js';
import { LIMITS } from '../limits.js';
import { type Diagnosis, diagnose } from './diagnose.js';
import type { Section } from './split.js';

type Fault = Diagnosis & { readonly code?: string };

/** Puts a parser's complaint in the user's terms. It never quotes the line, which may hold a secret. */
export function syntaxError(cause: YAMLException, section: Section, file: string): UserError {
  return errorFor(explain(cause, section.text), section, file);
}

export function errorFor(fault: Fault, section: Section, file: string): UserError {
  const { message, next, offset, code = 'yaml/syntax' } = fault;
  const lines = section.text.slice(0, offset).split('\n');
  const at = { file, line: section.line + lines.length - 1, column: (lines.at(-1)?.length ?? 0) + 1 };
  return new UserError(message, { code, at, next });
}

function explain({ reason, mark }: YAMLException, text: string): Fault {
  const offset = mark?.position ?? 0;
  if (reason.includes('maxDepth')) {
    const message = `This is nested deeper than the limit of ${LIMITS.nesting} levels.`;
    return { offset, code: 'yaml/too-deep', message, next: 'Flatten the data, or put it in a string.' };
  }
  if (reason.includes('maxTotalMergeKeys')) {
    const message = `The merges in this document expand past the limit of ${LIMITS.aliasedValues} values.`;
    return { offset, code: 'yaml/alias-limit', message, next: 'Merge smaller maps, or fewer times.' };
  }
  if (reason.includes('duplicated mapping key')) {
    const key = /^["']?([^\s{,"':]+)["']?\s*:/.exec(text.slice(offset))?.[1];
    return {
      offset,
      code: 'yaml/duplicate-key',
      message: `${key ? `The key "${key}"` : 'This key'} appears twice in one map.`,
      next: 'Remove one of the two, or put a line with --- between them if they belong to two documents.',
    };
  }
  if (/escape sequence|hexadecimal/.test(reason)) {
    return {
      offset,
      message: 'Between double quotes, a backslash starts an escape, and this is none.',
      next: 'Double the backslash, or in YAML use single quotes.',
    };
  }
  // `{{ x }}` reads as a map with a map for its key, which the parser notices only further on.
  const template = reason.includes('complex keys') ? text.search(/\{\{(?<=(?:^|[-:,[])\s*\{\{)/) : -1;
  return diagnose(text, template < 0 ? offset : template) ?? { offset, ...generalAdvice(reason) };
}

function generalAdvice(reason: string): Omit<Diagnosis, 'offset'> {
  if (/\b(alias|tag)\b/.test(reason)) {
    return {
      message: 'This value starts with * or !, and is no known alias or tag.',
      next: 'If it is text, put it in quotes. An alias needs its &anchor earlier in the same document.',
    };
  }
  return {
    message: `This is not valid YAML or JSON: ${reason}.`,
    next: 'Check the indentation, quotes and brackets on this line and the one before.',
  };
}
