// Advice for the user about a YAML value of the wrong type.

export const AS_MAP = 'Write it as {key: value}, or as indented `key: value` lines.';
export const AS_LIST = 'Write it as [first, second], or begin each item\'s first line with "- ".';
export const ONE_VALUE = 'Write a single value there, and check the indentation below it.';
export const NO_QUOTES = 'Correct the value, and write it with no quotes.';

export function quoteAdvice(value: unknown): string {
  if (typeof value !== 'boolean') return 'Put the value in quotes.';
  return `Put the value in quotes. Without them, ${value ? 'y, yes and on' : 'n, no and off'} are ${value} too.`;
}
