import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LIMITS } from '../../src/core/objects/limits.js';
import { keelson } from '../support/cli.js';
import { tempFolder } from '../support/files.js';

const SMALL_HEAP = { NODE_OPTIONS: '--max-old-space-size=256' };

async function refusalOf(cwd: string) {
  const { code, json } = await keelson(['synth', '-f', 'a.yaml', '--json'], { cwd, env: SMALL_HEAP });
  expect(code).toBe(2);
  return json.error;
}

function aliasesOfAliases() {
  const levels = Array.from({ length: 12 }, (_, at) => `a${at + 1}: &a${at + 1} [${`*a${at},`.repeat(9)}]`);
  return `a0: &a0 x\n${levels.join('\n')}\n`;
}

function manyMergesOfOneMap() {
  const keys = Array.from({ length: 5000 }, (_, at) => `k${at}: 1`);
  return `base: &base {${keys.join(', ')}}\nuses:\n${'- <<: *base\n'.repeat(5000)}`;
}

test.each([
  ['nesting', () => '['.repeat(1_000_000), 'yaml/too-deep'],
  ['aliases', aliasesOfAliases, 'yaml/alias-limit'],
  ['merges', manyMergesOfOneMap, 'yaml/alias-limit'],
  ['a document', () => `a: ${'x'.repeat(LIMITS.documentBytes)}`, 'yaml/too-large'],
])('the limit on %s holds in a small heap', async (_, text, code) => {
  const error = await refusalOf(tempFolder({ 'a.yaml': text() }));
  expect(error).toMatchObject({ code, message: expect.stringContaining('limit'), at: { file: 'a.yaml' } });
});

test('the limit on a file holds in a small heap', async () => {
  const cwd = tempFolder({ 'a.yaml': '' });
  truncateSync(join(cwd, 'a.yaml'), LIMITS.fileBytes * 8);
  expect(await refusalOf(cwd)).toMatchObject({ code: 'file/too-large' });
});

test('more faults than a call can take arguments are all reported', async () => {
  const labels = Object.fromEntries(Array.from({ length: 140_000 }, (_, at) => [`k${at}`, 1]));
  const object = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a', labels } };
  const cwd = tempFolder({ 'a.json': JSON.stringify(object) });
  const { code, json } = await keelson(['graph', 'check', '-f', '.', '--json'], { cwd });
  expect([code, json.findings.length]).toEqual([1, 140_000]);
});
