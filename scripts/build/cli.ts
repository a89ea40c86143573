import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { Plugin, settings } from '@oclif/core';
import { build, type Metafile } from 'esbuild';
import { groupedChunks } from './groups.js';
import { quickOclifStart } from './oclif.js';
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
    write: false,
    define: {
      'process.env.NODE_ENV': '"production"',
      'process.env.DEV': '"false"',
      'process.env.OCLIF_DISABLE_ENGINE_WARNING': '"true"',
    },
    plugins: [quickOclifStart, compiledReferences, groupedChunks],
    external: ['constructs', 'esbuild', 'tsx', 'typescript', 'pg-native', 'react-devtools-core'],
    legalComments: 'none',
    metafile: true,
    logLevel: 'warning',
  });
  for (const { path, text } of outputFiles) {
    mkdirSync(dirname(path), { recursive: true });
    // A run loads dozens of chunks, so a shim in each would slow its start.
    writeFileSync(path, USES_COMMONJS.test(text) ? `${COMMONJS_SHIM}\n${text}` : text);
  }
  return metafile;
}

/** With a manifest oclif imports the one command that runs; without it, all of them. */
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
