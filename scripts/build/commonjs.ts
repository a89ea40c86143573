import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { type Plugin, transform } from 'esbuild';

/*
 * Node 20 can keep compiled code between runs only for CommonJS (see bin/code-cache.js), and esbuild splits code into
 * chunks only as ES modules. So the chunks are built as ES modules and then converted one by one.
 */

export interface Chunk {
  code: string;
  map: string;
}

const META_URL = `const __url = require('node:url').pathToFileURL(__filename).href;`;
/** esbuild exports through two getters, which would slow every call from one chunk into another. */
const PLAIN_EXPORTS = 'module.exports = { __esModule: true, ...module.exports };';
/** Such a chunk sets some of its exports only when `init_…()` is called, so its getters must stay. */
const LAZY_EXPORTS = /export\{[^}]*\binit_/;

export async function toCommonJs(path: string, { code, map }: Chunk): Promise<Chunk> {
  const inlineMap = `//# sourceMappingURL=data:application/json;base64,${Buffer.from(map).toString('base64')}`;
  return transform(`${code}\n${inlineMap}`, {
    sourcefile: basename(path),
    format: 'cjs',
    platform: 'node',
    target: 'node20',
    supported: { 'dynamic-import': false },
    define: { 'import.meta.dirname': '__dirname', 'import.meta.url': '__url' },
    banner: `'use strict';${code.includes('import.meta.url') ? META_URL : ''}`,
    footer: LAZY_EXPORTS.test(code) ? '' : PLAIN_EXPORTS,
    minifyWhitespace: true,
    sourcemap: 'external',
    sourcesContent: false,
  });
}

function replaced(path: string, from: string, to: string): string {
  const source = readFileSync(path, 'utf8');
  if (!source.includes(from))
    throw new Error(`${path} no longer holds "${from}". Adapt ${import.meta.filename}.`);
  return source.replaceAll(from, to);
}

/** Emscripten's hook for a WebAssembly module that is instantiated at once. It fills in the object that it is given. */
function yogaWithoutAwait(): string {
  const binding = readFileSync('node_modules/yoga-layout/dist/binaries/yoga-wasm-base64-esm.js', 'utf8');
  return `(() => {
    const wasm = new WebAssembly.Module(Buffer.from('${/;base64,([\w+/=]{100,})/.exec(binding)?.[1]}', 'base64'));
    const yoga = { instantiateWasm: (imports, done) => done(new WebAssembly.Instance(wasm, imports)) };
    loadYoga(yoga);
    return yoga;
  })()`;
}

/** Three packages do what CommonJS cannot: Ink and its layout engine await at their top level, and oclif imports by URL. */
export const synchronousImports: Plugin = {
  name: 'synchronous-imports',
  setup(bundler) {
    bundler.onLoad({ filter: /[\\/]ink[\\/]build[\\/]reconciler\.js$/ }, ({ path }) => ({
      contents: replaced(path, 'isDev()', 'false'),
    }));
    bundler.onLoad({ filter: /yoga-layout[\\/]dist[\\/]src[\\/]index\.js$/ }, ({ path }) => ({
      contents: replaced(path, 'await loadYoga()', yogaWithoutAwait()),
    }));
    bundler.onLoad({ filter: /@oclif[\\/]core[\\/]lib[\\/]module-loader\.js$/ }, ({ path }) => ({
      contents: replaced(
        path,
        'await import((0, node_url_1.pathToFileURL)(filePath).href)',
        'require(filePath)',
      ),
    }));
  },
};
