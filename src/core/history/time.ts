import { parseDuration } from '../objects/duration.js';
import { UserError } from '../objects/errors.js';

/** In a URL, a `+` that was not escaped arrives as a space. */
const RFC_3339 = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[-+ ]\d\d:\d\d)$/i;

/** Nothing was recorded before 1970, and a database refuses a time that is far enough back. */
export function timeBefore(now: Date, milliseconds: number): Date {
  return new Date(Math.max(0, now.getTime() - milliseconds));
}

/** `now`, a length of time before now, or an RFC 3339 time. */
export function parseTime(text: string, now: Date): Date {
  const ago = text === 'now' ? 0 : parseDuration(text);
  if (ago !== undefined) return timeBefore(now, ago);
  const time = new Date(text.replace(' ', '+'));
  if (RFC_3339.test(text) && !Number.isNaN(time.getTime())) return time;
  throw new UserError(`"${text}" is not a time.`, {
    code: 'history/time',
    next: 'Write now, how long ago (5m, 1h, 7d), or a time such as 2026-01-31T09:00:00Z.',
  });
}
