import type { YAMLException } from 'js-yaml';
import { UserError } from '../errors.js';
import { LIMITS } from '../limits.js';
import type { Section } from './split.js';

/** Puts a parser's complaint in the user's terms. It never quotes the line, which may hold a secret. */
export function syntaxError(cause: YAMLException, section: Section, file: string): UserError {
  const { line, column } = placeOf(cause, section.text);
  const at = { file, line: section.line + line, column: column + 1 };
  const { message, next, code = 'yaml/syntax' } = explain(cause.reason, section.text, line);
  return new UserError(message, { code, at, next, cause });
}

function placeOf({ reason, mark }: YAMLException, text: string): { line: number; column: number } {
  // `{{ x }}` reads as a map with a map for its key, which the parser notices only further on.
  const template = reason.includes('complex keys') ? /(?<=^|[-:,[]\s*)\{\{/m.exec(text) : null;
  if (!template) return mark ?? { line: 0, column: 0 };
  const linesBefore = text.slice(0, template.index).split('\n');
  return { line: linesBefore.length - 1, column: linesBefore.at(-1)?.length ?? 0 };
}

function explain(
  reason: string,
  text: string,
  line: number,
): { message: string; next: string; code?: string } {
  const lineText = text.split('\n', line + 1)[line] ?? '';
  if (reason.includes('maxDepth')) {
    const message = `This is nested deeper than the limit of ${LIMITS.nesting} levels.`;
    return { code: 'yaml/too-deep', message, next: 'Flatten the data, or put it in a string.' };
  }
  if (reason.includes('maxTotalMergeKeys')) {
    const message = `The merges in this document expand past the limit of ${LIMITS.aliasedValues} values.`;
    return { code: 'yaml/alias-limit', message, next: 'Merge smaller maps, or fewer times.' };
  }
  if (reason.includes('duplicated mapping key')) {
    const key = /([^\s{,"']+)["']?\s*:/.exec(lineText)?.[1];
    return {
      code: 'yaml/duplicate-key',
      message: `${key ? `The key "${key}"` : 'This key'} appears twice in one map.`,
      next: 'Remove one of the two, or put a line with --- between them if they belong to two documents.',
    };
  }
  if (/^ *\t/.test(lineText) && !/^\s*[{[]/.test(text)) {
    return {
      message: 'This line is indented with a tab.',
      next: 'YAML indents with spaces; replace the tab.',
    };
  }
  if (/\{\{/.test(lineText) || (reason.includes('complex keys') && text.includes('{{'))) {
    return {
      message: 'This is a template, not YAML: it holds an unquoted {{ … }}.',
      next: 'Quote the value, or render it first, as in `helm template . | keelson graph check -f -`.',
    };
  }
  if (reason.includes('null byte')) {
    return {
      message: 'This holds NUL bytes, as UTF-16 and binary files do.',
      next: 'Save the file as UTF-8.',
    };
  }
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
