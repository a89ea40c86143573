import type { DataMap } from '../data.js';

/** How a writer spells what is not a map or list. Lines after the first start with `indent`. */
export interface Spelling {
  keysOf(map: DataMap): string[];
  key(key: string, indent: string): string;
  scalar(value: unknown, indent: string): string;
}

/** Lays out maps and lists in block style, several times faster than the `yaml` package. The first line has no indent. */
export function layOut(value: unknown, spelling: Spelling, indent = ''): string {
  if (typeof value !== 'object' || value === null) return spelling.scalar(value, indent);
  const inner = `${indent}  `;
  if (Array.isArray(value)) {
    return Array.from(value, (item) => `- ${layOut(item, spelling, inner)}`).join(`\n${indent}`) || '[]';
  }
  const map = value as DataMap;
  let entries = '';
  for (const key of spelling.keysOf(map)) {
    const item = map[key];
    const text = layOut(item, spelling, inner);
    const isBlock = typeof item === 'object' && item !== null && text.length > '{}'.length;
    if (entries !== '') entries += `\n${indent}`;
    entries += `${spelling.key(key, indent)}:${isBlock ? `\n${inner}` : ' '}${text}`;
  }
  return entries || '{}';
}
