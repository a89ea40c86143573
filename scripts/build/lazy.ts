import { realpathSync } from 'node:fs';
import { build } from 'esbuild';
import type { Plugin } from 'rolldown';

/**
 * Packages that many runs import and few use. They are loaded on first use. That works for `require` and for a
 * default import, but not for a named one.
 */
interface LazyBundle {
  name: string;
  packages: readonly string[];
  /** The folder whose imports of these packages are made lazy. */
  importer: string;
}

const BUNDLES: readonly LazyBundle[] = [
  {
    // oclif needs these only for help, spinners and finding plugins. When you upgrade it, check them against its imports.
    name: 'oclif-extras',
    importer: 'node_modules/@oclif/core/lib',
    packages: [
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
    ],
  },
  // The quick reader takes most YAML without it.
  { name: 'yaml', importer: 'src', packages: ['yaml'] },
  // It loads Unicode tables, which plain ASCII does not need.
  { name: 'string-width', importer: 'src', packages: ['string-width'] },
  // The Kubernetes client brings these, and Keelson uses its KubeConfig without them.
  { name: 'js-yaml', importer: 'node_modules/@kubernetes/client-node', packages: ['js-yaml'] },
  { name: 'whatwg-url', importer: 'node_modules/node-fetch', packages: ['whatwg-url'] },
  { name: 'socks', importer: 'node_modules/socks-proxy-agent', packages: ['socks'] },
];

/** The way to lib/lazy from lib/chunks and lib/library, where the stubs end up. */
const FROM_STUB = '../lazy/';
const STUB_PREFIX = 'lazy:';

/** Gives the paths of the files that went into the bundles. */
export async function buildLazyBundles(): Promise<string[]> {
  const inputs = await Promise.all(BUNDLES.map(buildBundle));
  return inputs.flat();
}

async function buildBundle({ name, packages, importer }: LazyBundle): Promise<string[]> {
  const loaders = packages.map((each) => `exports['${each}'] = () => require('${each}');`);
  const { metafile } = await build({
    stdin: { contents: loaders.join('\n'), resolveDir: importer },
    outfile: `lib/lazy/${name}.cjs`,
    bundle: true,
    platform: 'node',
    target: 'node20',
    minifyWhitespace: true,
    legalComments: 'none',
    metafile: true,
  });
  return Object.keys(metafile.inputs);
}

/** Of an ES module, the stub stands for the default export. */
function stubOf(bundle: string, name: string): string {
  return `
    let loaded;
    const unwrap = (module) => (module.__esModule && module.default) || module;
    const load = () => (loaded ??= unwrap(require('${FROM_STUB}${bundle}.cjs')['${name}']()));
    module.exports = new Proxy(load, {
      get: (_, key) => (key === '__esModule' ? false : load()[key]),
      apply: (_, self, args) => load().apply(self, args),
    });`;
}

/** Resolves the imports of lazy packages to stubs that load them. No package's own code is changed. */
export const lazyPackages: Plugin = {
  name: 'lazy-packages',
  options: (options) => ({ ...options, makeAbsoluteExternalsRelative: false }),
  resolveId(id, importer = '') {
    if (importer.startsWith(STUB_PREFIX)) return { id, external: true };
    const bundle = BUNDLES.find(
      (each) => each.packages.includes(id) && importer.startsWith(realpathSync(each.importer)),
    );
    return bundle && `${STUB_PREFIX}${bundle.name}/${id}`;
  },
  load: {
    filter: { id: new RegExp(`^${STUB_PREFIX}`) },
    handler(id) {
      const [bundle = '', name = ''] = id.slice(STUB_PREFIX.length).split('/');
      return stubOf(bundle, name);
    },
  },
};
