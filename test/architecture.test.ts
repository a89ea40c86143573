import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from './support/cli.js';

/** What each part of `src/core` may import besides itself and `objects`. docs/architecture.md draws it. */
const CORE_IMPORTS: Record<string, string[]> = {
  objects: [],
  cue: [],
  synth: [],
  devfile: [],
  cluster: [],
  graph: [],
  oam: ['cue'],
  packs: ['graph'],
  history: ['graph'],
  sources: ['synth', 'devfile', 'oam', 'cluster'],
  inspect: ['sources', 'graph', 'cluster', 'packs'],
  deliver: ['graph', 'packs', 'cluster', 'oam'],
};

/** What each other folder of `src` may import besides itself and `core`. */
const ADAPTER_IMPORTS: Record<string, string[]> = {
  'main.ts': ['cli'],
  commands: ['cli', 'ui', 'server'],
  cli: ['ui'],
  ui: [],
  server: [],
  web: [],
  api: [],
};

const TERMINAL_PACKAGES = /^(@oclif\/|chalk$|ink$|react$)/;

const sources = readdirSync(join(ROOT, 'src'), { recursive: true, encoding: 'utf8' })
  .filter((file) => /\.[cm]?tsx?$/.test(file))
  .map((file) => ({ file, text: readFileSync(join(ROOT, 'src', file), 'utf8') }));

function importsOf(text: string) {
  return Array.from(text.matchAll(/(?:\bfrom |\bimport\(|^import )'([^']+)'/gm), (match) => match[1]);
}

function mayImport(file: string, specifier: string) {
  const [layer, area] = file.split('/');
  if (!specifier.startsWith('.')) return layer !== 'core' || !TERMINAL_PACKAGES.test(specifier);
  const [toLayer, toArea] = posix.join(dirname(file), specifier).split('/');
  if (layer !== 'core') return ['core', layer, ...ADAPTER_IMPORTS[layer]].includes(toLayer);
  return toLayer === 'core' && ['objects', area, ...CORE_IMPORTS[area]].includes(toArea);
}

test('imports point one way', () => {
  const against = sources.flatMap(({ file, text }) =>
    importsOf(text)
      .filter((specifier) => !mayImport(file, specifier))
      .map((specifier) => `${file} imports ${specifier}`),
  );
  expect(against).toEqual([]);
});

test('the rule refuses imports that point the other way', () => {
  expect(mayImport('core/graph/check.ts', '../cluster/client.js')).toBe(false);
  expect(mayImport('core/oam/render.ts', '../../ui/output.js')).toBe(false);
  expect(mayImport('core/oam/render.ts', 'chalk')).toBe(false);
  expect(mayImport('ui/tree.ts', '../commands/synth.js')).toBe(false);
});

test('core neither prints nor exits', () => {
  const offenders = sources.filter(
    ({ file, text }) => file.startsWith('core/') && /process\.(exit\b|exitCode|stdout|stderr)/.test(text),
  );
  expect(offenders.map(({ file }) => file)).toEqual([]);
});
