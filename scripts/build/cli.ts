import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Plugin, settings } from '@oclif/core';
import { build, type Metafile, type OutputFile } from 'esbuild';
import { type Chunk, toCommonJs } from './commonjs.js';
import { groupedChunks } from './groups.js';
import { lazyOclifExtras } from './oclif.js';
import { patchedPackages } from './patches.js';
import { compiledReferences } from './references.js';

const MANIFEST = 'oclif.manifest.json';

/** The public API and the workers stay ES modules. All that they share with the commands is in the chunks. */
const ES_MODULE = /[\\/]lib[\\/]api[\\/][^\\/]+\.cjs$|\.worker\.cjs$/;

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
    outExtension: { '.js': '.cjs' },
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    mainFields: ['module', 'main'],
    minifyWhitespace: true,
    minifySyntax: true,
    sourcemap: 'external',
    sourcesContent: false,
    write: false,
    define: {
      'process.env.NODE_ENV': '"production"',
      'process.env.DEV': '"false"',
      'process.env.OCLIF_DISABLE_ENGINE_WARNING': '"true"',
    },
    alias: { 'wsl-utils': './scripts/build/no-wsl.ts' },
    plugins: [lazyOclifExtras, compiledReferences, groupedChunks, patchedPackages],
    external: ['constructs', 'esbuild', 'tsx', 'typescript', 'pg-native', 'react-devtools-core'],
    legalComments: 'none',
    metafile: true,
    logLevel: 'warning',
  });
  await writeChunks(outputFiles);
  return metafile;
}

async function writeChunks(files: readonly OutputFile[]): Promise<void> {
  const texts = new Map(files.map(({ path, text }) => [path, text]));
  const scripts = files.filter(({ path }) => path.endsWith('.cjs'));
  await Promise.all(
    scripts.map(async ({ path, text }) => {
      const chunk = { code: text, map: texts.get(`${path}.map`) ?? '' };
      if (ES_MODULE.test(path)) writeChunk(path.replace(/\.cjs$/, '.js'), chunk);
      else writeChunk(path, await toCommonJs(path, chunk));
    }),
  );
}

function writeChunk(path: string, { code, map }: Chunk): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${code}//# sourceMappingURL=${basename(path)}.map\n`);
  writeFileSync(`${path}.map`, map);
}

/** Names this build by its content, so that compiled code that was kept for another is never run. */
export function writeBuildId(): void {
  const hash = createHash('sha256');
  const files = readdirSync('lib', { recursive: true, encoding: 'utf8' }).filter((file) =>
    file.endsWith('.cjs'),
  );
  for (const file of files.sort()) hash.update(file).update(readFileSync(join('lib', file)));
  writeFileSync('lib/build-id', hash.digest('hex').slice(0, 16));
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
