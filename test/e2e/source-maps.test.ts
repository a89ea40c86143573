import { readdirSync, readFileSync } from 'node:fs';
import { SourceMap } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/cli.js';

const CHUNKS = join(ROOT, 'lib/chunks');

test.each([
  ['our own code', 'src/cli/failure.ts', 'This is a bug in Keelson.'],
  ['a bundled package', 'node_modules/@oclif/core/lib/config/config.js', 'NPM_REGISTRY'],
])('the source map of %s leads to the right line', (_, source, marker) => {
  const chunks = readdirSync(CHUNKS).filter((name) => name.endsWith('.js'));
  const chunk = chunks.find((name) => readFileSync(join(CHUNKS, name), 'utf8').includes(marker));
  const lines = readFileSync(join(CHUNKS, chunk), 'utf8').split('\n');
  const line = lines.findIndex((text) => text.includes(marker));
  const map = new SourceMap(JSON.parse(readFileSync(join(CHUNKS, `${chunk}.map`), 'utf8')));
  const { originalSource, originalLine } = map.findEntry(line, lines[line].indexOf(marker));
  expect(originalSource).toContain(source);
  expect(readFileSync(join(ROOT, source), 'utf8').split('\n')[originalLine]).toContain(marker);
});
