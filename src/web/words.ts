/** A shorter common start says nothing about the names. */
const SHORTEST_PREFIX = 3;

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export function joinNotes(...notes: (string | false | undefined)[]): string {
  return notes.filter(Boolean).join(' · ');
}

export function namespaceLabel(namespace: string): string {
  return namespace || 'cluster-scoped';
}

/** `dashboard-*` for several names that start alike, and otherwise the first of them. */
export function commonName([first = '', ...others]: readonly string[]): string {
  let prefix = first;
  for (const name of others) while (!name.startsWith(prefix)) prefix = prefix.slice(0, -1);
  return prefix.length >= SHORTEST_PREFIX ? `${prefix}*` : `${first}, …`;
}

/** The time of day, with the date if that is not today's. */
export function describeTime(time: Date): string {
  const isToday = time.toDateString() === new Date().toDateString();
  return isToday ? time.toLocaleTimeString() : time.toLocaleString();
}
