import { realpathSync } from 'node:fs';
import { build } from 'esbuild';
import type { Plugin } from 'rolldown';

/** Packages that are imported at every start, but that few runs use. They are loaded on first use. */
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
  // The quick reader takes most YAML without it. Source files use its default export, since a named one cannot be lazy.
  { name: 'yaml', importer: 'src', packages: ['yaml'] },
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

function bundleOf(name: string): LazyBundle | undefined {
  return BUNDLES.find(({ packages }) => packages.includes(name));
}

function stubOf(name: string): string {
  return `
    let loaded;
    const load = () => (loaded ??= require('${FROM_STUB}${bundleOf(name)?.name}.cjs')['${name}']());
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
    const bundle = bundleOf(id);
    const isLazy = bundle && importer.startsWith(realpathSync(bundle.importer));
    return isLazy ? `${STUB_PREFIX}${id}` : undefined;
  },
  load: {
    filter: { id: new RegExp(`^${STUB_PREFIX}`) },
    handler: (id) => stubOf(id.slice(STUB_PREFIX.length)),
  },
};
