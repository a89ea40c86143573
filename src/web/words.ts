/** A shorter common start says nothing about the names. */
const SHORTEST_STEM = 3;

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export function dotted(...notes: (string | false | undefined)[]): string {
  return notes.filter(Boolean).join(' · ');
}

export function namespaceLabel(namespace: string): string {
  return namespace || 'cluster-scoped';
}

/** `dashboard-*` for several names that start alike, and otherwise the first of them. */
export function nameForAll([first = '', ...others]: readonly string[]): string {
  let stem = first;
  for (const name of others) while (!name.startsWith(stem)) stem = stem.slice(0, -1);
  return stem.length >= SHORTEST_STEM ? `${stem}*` : `${first}, …`;
}
