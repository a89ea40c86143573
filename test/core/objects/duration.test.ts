import { expect, test } from 'vitest';
import { parseDuration } from '../../../src/core/objects/duration.js';

test.each([
  ['90s', 90_000],
  ['1h30m', 5_400_000],
  ['1.5s', 1500],
  ['250ms', 250],
  ['7d', 604_800_000],
  ['0', 0],
  ['5', undefined],
  ['5m ago', undefined],
  ['', undefined],
])('the duration "%s"', (text, milliseconds) => {
  expect(parseDuration(text)).toBe(milliseconds);
});
