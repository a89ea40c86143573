/** In a name or label that a controller generates, this stands for a number such as a pod's ordinal. */
export const ORDINAL = '#';

/** `data-db-#` for `data-db-0`. */
export function withOrdinal(name: string): string {
  let end = name.length;
  while (/\d/.test(name.charAt(end - 1))) end--;
  return end === name.length ? name : name.slice(0, end) + ORDINAL;
}

export function isPattern(text: string): boolean {
  return text.includes('*') || text.endsWith(ORDINAL);
}

/** `*` stands for any text, and a final `#` for a number. */
export function matchesPattern(pattern: string, text: string): boolean {
  return matchesWildcards(pattern, pattern.endsWith(ORDINAL) ? withOrdinal(text) : text);
}

/** `*` stands for any text. Never backtracks. */
export function matchesWildcards(pattern: string, text: string): boolean {
  if (!pattern.includes('*')) return pattern === text;
  const [first = '', ...middle] = pattern.split('*');
  const last = middle.pop() ?? '';
  if (!text.startsWith(first)) return false;
  let from = first.length;
  for (const part of middle) {
    const found = text.indexOf(part, from);
    if (found < 0) return false;
    from = found + part.length;
  }
  return text.length - last.length >= from && text.endsWith(last);
}
