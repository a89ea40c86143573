import { basename } from 'node:path';
import { transform } from 'esbuild';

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
