import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { Plugin, settings } from '@oclif/core';
import { build, type Metafile, type OutputFile } from 'esbuild';
import { groupedChunks } from './groups.js';
import { lazyOclifExtras } from './oclif.js';
import { compiledReferences } from './references.js';

const MANIFEST = 'oclif.manifest.json';

/** Bundled CommonJS packages use `require` and `__filename`, which an ES module lacks. */
const COMMONJS_SHIM = `import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
const __filename = import.meta.filename;`;
const USES_COMMONJS = /\b(require|__filename)\b/;

/** Each command, hook, public API module and worker is an entry, so a run loads only the chunks that it uses. */
function entryPoints(): string[] {
  const sources = readdirSync('src', { recursive: true, encoding: 'utf8' });
  const entries = sources.filter((file) =>
    /^(commands|api|cli[\\/]hooks)[\\/].*\.ts$|\.worker\.ts$/.test(file),
  );
  return ['main.ts', ...entries].map((file) => `src/${file}`);
}

export async function buildCli(): Promise<Metafile> {
  const { metafile, outputFiles } = await build({
    entryPoints: entryPoints(),
    outbase: 'src',
    outdir: 'lib',
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    mainFields: ['module', 'main'],
    minifyWhitespace: true,
    minifySyntax: true,
    sourcemap: 'linked',
    sourcesContent: false,
    write: false,
    define: {
      'process.env.NODE_ENV': '"production"',
      'process.env.DEV': '"false"',
      'process.env.OCLIF_DISABLE_ENGINE_WARNING': '"true"',
    },
    alias: { 'wsl-utils': './scripts/build/no-wsl.ts' },
    plugins: [lazyOclifExtras, compiledReferences, groupedChunks],
    external: ['constructs', 'esbuild', 'tsx', 'typescript', 'pg-native', 'react-devtools-core'],
    legalComments: 'none',
    metafile: true,
    logLevel: 'warning',
  });
  writeChunks(outputFiles);
  return metafile;
}

/** A run loads dozens of chunks, and a shim in each would slow its start, so only those that need it get one. */
function writeChunks(files: readonly OutputFile[]): void {
  const needsShim = ({ path, text }: OutputFile): boolean => path.endsWith('.js') && USES_COMMONJS.test(text);
  const shimmed = new Set(files.filter(needsShim).map(({ path }) => path));
  for (const { path, text } of files) {
    mkdirSync(dirname(path), { recursive: true });
    if (shimmed.has(path)) writeFileSync(path, `${COMMONJS_SHIM}\n${text}`);
    else if (shimmed.has(path.replace(/\.map$/, ''))) writeFileSync(path, shiftedBelowShim(text));
    else writeFileSync(path, text);
  }
}

/** In a source map's `mappings`, each semicolon stands for one line of generated code. */
function shiftedBelowShim(sourceMap: string): string {
  const map = JSON.parse(sourceMap);
  const shimLines = COMMONJS_SHIM.split('\n').length;
  return JSON.stringify({ ...map, mappings: ';'.repeat(shimLines) + map.mappings });
}

/** With a manifest, oclif imports only the command that runs. Without one, it imports every command. */
export async function writeCommandManifest(): Promise<void> {
  rmSync(MANIFEST, { force: true });
  settings.enableAutoTranspile = false;
  const plugin = new Plugin({
    root: process.cwd(),
    type: 'core',
    ignoreManifest: true,
    errorOnManifestCreate: true,
    respectNoCacheDefault: true,
  });
  await plugin.load();
  writeFileSync(MANIFEST, JSON.stringify(plugin.manifest));
}
