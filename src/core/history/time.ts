import { UserError } from '../objects/errors.js';

const UNIT_MS: Readonly<Record<string, number>> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const DURATION = /^(\d{1,5}[smhd]){1,4}$/;
const RFC_3339 = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/i;

/** The milliseconds in `90s`, `1h30m` or `7d`. */
export function parseDuration(text: string): number {
  if (!DURATION.test(text)) {
    throw new UserError(`"${text}" is not a length of time.`, {
      code: 'history/time',
      next: 'Write it as 90s, 1h30m or 7d.',
    });
  }
  const parts = [...text.matchAll(/(\d+)(\w)/g)];
  return parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (UNIT_MS[unit] ?? 0), 0);
}

/** `now`, a length of time before now, or an RFC 3339 time. */
export function parseTime(text: string, now: Date): Date {
  if (text === 'now') return now;
  if (DURATION.test(text)) return new Date(now.getTime() - parseDuration(text));
  const time = new Date(text);
  if (RFC_3339.test(text) && !Number.isNaN(time.getTime())) return time;
  throw new UserError(`"${text}" is not a time.`, {
    code: 'history/time',
    next: 'Write now, how long ago (5m, 1h, 7d), or a time such as 2026-01-31T09:00:00Z.',
  });
}
