import { describe, expect, it } from 'vitest';
import { missing } from '../../support/programs.js';
import { FAMILIES } from './generate.js';
import { FAILS, NO_VERDICT, ours, Random, theirs } from './support.js';

const PROGRAMS = Number(process.env.CUE_PROGRAMS ?? 60);

describe.skipIf(missing('cue'))('generated programs give what the cue program gives', () => {
  it.each(Object.entries(FAMILIES))('%s', { timeout: PROGRAMS * 1000 }, (_, generate) => {
    let succeeded = 0;
    for (let seed = 0; seed < PROGRAMS; seed++) {
      const text = generate(new Random(seed));
      const expected = theirs(text);
      if (expected === NO_VERDICT) continue;
      expect(ours(text), `seed ${seed}:\n${text}\n`).toEqual(expected);
      if (expected !== FAILS) succeeded++;
    }
    // Agreeing that everything fails would prove nothing.
    expect(succeeded).toBeGreaterThan(PROGRAMS / 4);
  });
});
