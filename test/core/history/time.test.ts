import { expect, test } from 'vitest';
import { parseTime } from '../../../src/core/history/time.js';

const NOW = new Date('2026-03-10T12:00:00Z');

test.each([
  ['now', '2026-03-10T12:00:00Z'],
  ['90s', '2026-03-10T11:58:30Z'],
  ['1h30m', '2026-03-10T10:30:00Z'],
  ['1.5h', '2026-03-10T10:30:00Z'],
  ['99999999999d', '1970-01-01T00:00:00Z'],
  ['2026-03-01T09:00:00 02:00', '2026-03-01T07:00:00Z'],
  ['7d', '2026-03-03T12:00:00Z'],
  ['2026-03-01T09:00:00.5+02:00', '2026-03-01T07:00:00.500Z'],
])('%s is a time', (text, time) => {
  expect(parseTime(text, NOW)).toEqual(new Date(time));
});

test.each(['5', '-5m', 'yesterday', '2026-03-01', '2026-13-01T09:00:00Z'])('%s is refused', (text) => {
  expect(() => parseTime(text, NOW)).toThrow('is not a time');
});
