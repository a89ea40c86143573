import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { build } from 'rolldown';
import { writeCoreKinds } from './core-kinds.js';
import { lazyPackages } from './lazy.js';

const LIBRARY = 'src/core/synth/library';

/** The library is bundled as CommonJS, so that `import` and `require` load the same instance. */
async function bundle(): Promise<void> {
  await build({
    input: {
      index: `${LIBRARY}/index.ts`,
      preload: 'src/cli/app-process/preload.ts',
      download: 'src/cli/app-process/download.ts',
      validate: 'src/cli/app-process/validate.ts',
      'import-hooks': 'src/cli/app-process/import-hooks.ts',
    },
    platform: 'node',
    external: [/^(constructs|esbuild|tsx)(\/|$)/],
    // Node would take the `exports.NAME` of a bundled CommonJS package for an export of the library.
    resolve: { mainFields: ['module', 'main'] },
    transform: { target: 'node20' },
    plugins: [lazyPackages],
    output: {
      dir: 'lib/library',
      format: 'cjs',
      esModule: true,
      entryFileNames: '[name].cjs',
      chunkFileNames: '[name]-[hash].cjs',
      keepNames: true,
    },
  });
}

async function emitDeclarations(): Promise<void> {
  const args = ['node_modules/typescript/bin/tsc', '--project', 'scripts/build/tsconfig.types.json'];
  await promisify(execFile)(process.execPath, args);
  // The library's declarations describe a CommonJS module, in a package of ES modules.
  writeFileSync('lib/types/core/synth/library/package.json', '{"type": "commonjs"}\n');
}

export async function buildLibrary(): Promise<void> {
  await Promise.all([bundle(), emitDeclarations()]);
  writeCoreKinds('lib/library/k8s.cjs', 'lib/types/core/synth/library/k8s.d.ts');
}
