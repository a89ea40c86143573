/** Schedules as the CronJob controller reads them. */

interface CronField {
  readonly name: string;
  readonly least: number;
  readonly most: number;
  /** Names for the numbers from `least` up. */
  readonly names?: readonly string[];
}

const FIELDS: readonly CronField[] = [
  { name: 'minute', least: 0, most: 59 },
  { name: 'hour', least: 0, most: 23 },
  { name: 'day of the month', least: 1, most: 31 },
  { name: 'month', least: 1, most: 12, names: 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ') },
  { name: 'day of the week', least: 0, most: 6, names: 'sun mon tue wed thu fri sat'.split(' ') },
];

const MACRO = /^@(?:yearly|annually|monthly|weekly|daily|midnight|hourly)$/;
const INTERVAL = /^@every [+-]?(?:0|(?:(?:\d+(?:\.\d*)?|\.\d+)(?:ns|us|µs|μs|ms|s|m|h))+)$/;

/** What is wrong with a schedule, as words that follow its name. */
export function problemOfSchedule(schedule: string): string | undefined {
  if (schedule.includes('TZ')) return 'cannot name a time zone, which belongs in timeZone';
  if (schedule.startsWith('@')) {
    const isKnown = MACRO.test(schedule) || INTERVAL.test(schedule);
    return isKnown ? undefined : 'is not a known macro, such as @daily or "@every 1h"';
  }
  const parts = schedule.trim().split(/\s+/);
  if (parts.length !== FIELDS.length) return `must have 5 fields, but has ${parts.length}`;
  const wrong = FIELDS.find((field, index) => {
    const ranges = parts[index]?.split(',').filter(Boolean);
    return !ranges?.every((range) => isRange(range, field));
  });
  return wrong && `has an invalid ${wrong.name}: it takes ${wrong.least} to ${wrong.most}`;
}

function isRange(text: string, field: CronField): boolean {
  const [, from, to = from, step = '1'] = /^([^-/]+)(?:-([^-/]+))?(?:\/\+?(\d+))?$/.exec(text) ?? [];
  if (from === undefined || to === undefined || Number(step) === 0) return false;
  if (from === '*' || from === '?') return true;
  const [start, end] = [numberOf(from, field), numberOf(to, field)];
  return field.least <= start && start <= end && end <= field.most;
}

function numberOf(text: string, { least, names = [] }: CronField): number {
  const index = names.indexOf(text.toLowerCase());
  if (index >= 0) return least + index;
  return /^\+?\d+$/.test(text) ? Number(text) : Number.NaN;
}
