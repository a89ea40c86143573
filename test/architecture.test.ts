import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from './support/cli.js';

const CORE = join(ROOT, 'src/core');

test('core neither prints nor exits', () => {
  const files = readdirSync(CORE, { recursive: true, encoding: 'utf8' }).filter((file) =>
    file.endsWith('.ts'),
  );
  const usesProcess = (file) =>
    /process\.(exit\b|exitCode|stdout|stderr)/.test(readFileSync(join(CORE, file), 'utf8'));
  expect(files.filter(usesProcess)).toEqual([]);
});

test('every folder of core has a layer in the import rules', () => {
  const rules = readFileSync(join(ROOT, 'biome.imports.jsonc'), 'utf8');
  expect(readdirSync(CORE).filter((folder) => !rules.includes(`"src/core/${folder}/**"`))).toEqual([]);
});
