import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { knownCodes } from '../../../src/core/checks/registry.js';
import { ROOT } from '../../support/cli.js';

test('every code has an entry in the docs', () => {
  const docs = readdirSync(join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((page) => readFileSync(join(ROOT, 'docs', page), 'utf8'));
  const documented = [...docs.join('\n').matchAll(/^\| `([a-z-]+\/[a-z-]+)` \|/gm)].map(([, code]) => code);
  expect([...knownCodes().keys()].filter((code) => !documented.includes(code))).toEqual([]);
});
