import { build, type Metafile, type Plugin } from 'esbuild';

/**
 * oclif requires these packages when it starts, but uses them only for help, spinners and finding plugins.
 * Loading them adds about a tenth to a short run, so they have a bundle of their own that loads on first use.
 * package.json pins oclif's version. When you upgrade it, check this list against its imports.
 */
const EXTRAS = [
  'ansi-escapes',
  'clean-stack',
  'cli-spinners',
  'ejs',
  'lilconfig',
  'minimatch',
  'node:child_process',
  'node:perf_hooks',
  'node:readline',
  'semver',
  'string-width',
  'tinyglobby',
  'widest-line',
  'wordwrap',
  'wrap-ansi',
];

const OCLIF = 'node_modules/@oclif/core';
/** The name that `imports` in package.json gives the bundle. */
const BUNDLE = '#oclif-extras';

export async function buildOclifExtras(): Promise<Metafile> {
  const loaders = EXTRAS.map((name) => `exports['${name}'] = () => require('${name}');`);
  const { metafile } = await build({
    stdin: { contents: loaders.join('\n'), resolveDir: OCLIF },
    outfile: 'lib/chunks/oclif-extras.cjs',
    bundle: true,
    platform: 'node',
    target: 'node20',
    minifyWhitespace: true,
    legalComments: 'none',
    metafile: true,
  });
  return metafile;
}

function lazyModule(name: string): string {
  return `
    const load = () => require('${BUNDLE}')['${name}']();
    module.exports = new Proxy(load, {
      get: (_, key) => (key === '__esModule' ? false : load()[key]),
      apply: (_, self, args) => load().apply(self, args),
    });`;
}

/** Resolves oclif's imports of the extras to modules that load them on first use. oclif's own code is unchanged. */
export const lazyOclifExtras: Plugin = {
  name: 'lazy-oclif-extras',
  setup(bundler) {
    bundler.onResolve({ filter: new RegExp(`^(${EXTRAS.join('|')})$`) }, ({ path, importer }) => {
      const isForOclif = importer.replaceAll('\\', '/').includes(`${OCLIF}/lib/`);
      return isForOclif ? { path, namespace: 'lazy' } : undefined;
    });
    bundler.onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => ({ contents: lazyModule(path) }));
    bundler.onResolve({ filter: /./, namespace: 'lazy' }, () => ({ external: true }));
  },
};
