import { readFile } from 'node:fs/promises';
import { build, type Metafile, type Plugin } from 'esbuild';

/**
 * oclif requires these at its start, though only help, spinners and plugin look-up use them.
 * They are half of its code, so they go into a bundle of their own that loads on first use.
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

interface Edit {
  file: RegExp;
  from: string;
  to: string;
}

const EDITS: Edit[] = [
  // To Keelson, WSL is Linux. Telling the two apart loads a package and six of Node's modules.
  { file: /@oclif.core.lib.util.os\.js$/, from: "(await import('wsl-utils')).isWsl", to: 'false' },
  // Command ids are ASCII, and the first `localeCompare` of a process is slow.
  {
    file: /@oclif.core.lib.config.plugin\.js$/,
    from: 'a.id.localeCompare(b.id)',
    to: '(a.id < b.id ? -1 : 1)',
  },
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

function standIn(name: string): string {
  return `
    const load = () => require('${BUNDLE}')['${name}']();
    module.exports = new Proxy(load, {
      get: (_, key) => (key === '__esModule' ? false : load()[key]),
      apply: (_, self, args) => load().apply(self, args),
    });`;
}

/** Gives oclif a stand-in for each of the extras, and makes the edits. */
export const quickOclifStart: Plugin = {
  name: 'quick-oclif-start',
  setup(bundler) {
    bundler.onResolve({ filter: new RegExp(`^(${EXTRAS.join('|')})$`) }, ({ path, importer }) => {
      const isForOclif = importer.replaceAll('\\', '/').includes(`${OCLIF}/lib/`);
      return isForOclif ? { path, namespace: 'stand-in' } : undefined;
    });
    bundler.onLoad({ filter: /./, namespace: 'stand-in' }, ({ path }) => ({ contents: standIn(path) }));
    bundler.onResolve({ filter: /./, namespace: 'stand-in' }, () => ({ external: true }));
    for (const edit of EDITS) bundler.onLoad({ filter: edit.file }, ({ path }) => edited(path, edit));
  },
};

async function edited(path: string, { from, to }: Edit): Promise<{ contents: string }> {
  const code = await readFile(path, 'utf8');
  if (!code.includes(from)) throw new Error(`${path} no longer holds ${from}. Update or drop this edit.`);
  return { contents: code.replace(from, to) };
}
