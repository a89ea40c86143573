import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Plugin, settings } from '@oclif/core';
import { build } from 'rolldown';
import { chunkNamer } from './chunks.js';
import { lazyPackages } from './lazy.js';
import { compiledReferences } from './references.js';

const MANIFEST = 'oclif.manifest.json';

/** Each command, hook, public API module and worker is an entry, so a run loads only the chunks that it uses. */
function entryPoints(): Record<string, string> {
  const sources = readdirSync('src', { recursive: true, encoding: 'utf8' });
  const entries = sources.filter((file) =>
    /^(commands|api|cli[\\/]hooks)[\\/].*\.ts$|\.worker\.ts$/.test(file),
  );
  return Object.fromEntries(
    ['main.ts', ...entries].map((file) => [file.replace(/\.ts$/, ''), `src/${file}`]),
  );
}

/** Gives the paths of the files that went into the bundle. */
export async function buildCli(): Promise<string[]> {
  const { output } = await build({
    input: entryPoints(),
    platform: 'node',
    preserveEntrySignatures: 'allow-extension',
    external: [/^(constructs|esbuild|tsx|typescript|pg-native|react-devtools-core)(\/|$)/],
    resolve: {
      mainFields: ['module', 'main'],
      alias: {
        'wsl-utils': resolve('scripts/build/no-wsl.ts'),
        'node:process': resolve('scripts/build/process.ts'),
      },
    },
    transform: {
      target: 'node20',
      define: {
        'process.env.NODE_ENV': '"production"',
        'process.env.DEV': '"false"',
        'process.env.OCLIF_DISABLE_ENGINE_WARNING': '"true"',
        // Bundled CommonJS packages use this, which an ES module lacks.
        __filename: 'import.meta.filename',
      },
    },
    plugins: [lazyPackages, compiledReferences],
    output: {
      dir: 'lib',
      chunkFileNames: 'chunks/[name]-[hash].js',
      codeSplitting: {
        groups: [{ debugName: 'everyday', name: chunkNamer(), includeDependenciesRecursively: false }],
      },
      // Names stay, so that the stack trace of a bug can be read.
      minify: { mangle: false, compress: true },
      comments: false,
      sourcemap: true,
      sourcemapExcludeSources: true,
    },
  });
  return output.flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []));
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
