import { readFileSync, realpathSync } from 'node:fs';
import { basename } from 'node:path';
import type { Plugin } from 'esbuild';

/** A change to one file of a bundled package. The build fails if an upgrade has removed the text to replace. */
interface Patch {
  file: string;
  from: string;
  to: string;
}

/** Uses Emscripten's hook for a module that is instantiated at once, which fills in the object that it is given. */
function yogaWithoutAwait(): string {
  const binding = readFileSync('node_modules/yoga-layout/dist/binaries/yoga-wasm-base64-esm.js', 'utf8');
  return `(() => {
    const wasm = new WebAssembly.Module(Buffer.from('${/;base64,([\w+/=]{100,})/.exec(binding)?.[1]}', 'base64'));
    const yoga = { instantiateWasm: (imports, done) => done(new WebAssembly.Instance(wasm, imports)) };
    loadYoga(yoga);
    return yoga;
  })()`;
}

const PATCHES: readonly Patch[] = [
  // CommonJS can neither await at its top level nor require a URL.
  { file: 'ink/build/reconciler.js', from: 'isDev()', to: 'false' },
  { file: 'yoga-layout/dist/src/index.js', from: 'await loadYoga()', to: yogaWithoutAwait() },
  {
    file: '@oclif/core/lib/module-loader.js',
    from: 'await import((0, node_url_1.pathToFileURL)(filePath).href)',
    to: 'require(filePath)',
  },
  // The first use of Intl loads Unicode tables, which takes a twentieth of a short run.
  {
    file: '@oclif/core/lib/config/plugin.js',
    from: 'a.id.localeCompare(b.id)',
    to: '(a.id < b.id ? -1 : 1)',
  },
  {
    file: 'string-width/index.js',
    from: 'const segmenter = new Intl.Segmenter();',
    to: 'let made; const segmenter = { segment: (text) => (made ??= new Intl.Segmenter()).segment(text) };',
  },
];

export const patchedPackages: Plugin = {
  name: 'patched-packages',
  setup(bundler) {
    const patched = new Map<string, string>();
    for (const { file, from, to } of PATCHES) {
      const path = realpathSync(`node_modules/${file}`);
      const source = readFileSync(path, 'utf8');
      if (!source.includes(from)) throw new Error(`${file} no longer holds "${from}". Adapt its patch.`);
      patched.set(path, source.replaceAll(from, to));
    }
    bundler.onLoad(
      { filter: new RegExp(PATCHES.map(({ file }) => basename(file)).join('|')) },
      ({ path }) => {
        const contents = patched.get(path);
        return contents === undefined ? undefined : { contents };
      },
    );
  },
};
