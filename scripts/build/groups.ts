import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Plugin } from 'esbuild';

function filesUnder(folder: string): string[] {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return names.filter((name) => name.endsWith('.ts')).map((name) => join(folder, name));
}

/** Each group lists modules that most runs load together. */
const GROUPS = [
  filesUnder('src/core/objects'),
  [
    ...['command', 'exit-codes', 'failure', 'flags', 'usage'].map((name) => `src/cli/${name}.ts`),
    ...['output', 'problems', 'text', 'theme'].map((name) => `src/ui/${name}.ts`),
  ],
].map((files) => files.map((file) => resolve(file)));

/**
 * esbuild makes a chunk for each set of commands that share a module, and Node takes about half a millisecond to
 * load each. So an import of any module of a group is made an import of all of it, which gives one chunk.
 */
export const groupedChunks: Plugin = {
  name: 'grouped-chunks',
  setup(bundler) {
    bundler.onResolve({ filter: /^\..*\.js$/, namespace: 'file' }, ({ path, importer, resolveDir }) => {
      const file = resolve(resolveDir, path).replace(/\.js$/, '.ts');
      const index = GROUPS.findIndex((group) => group.includes(file) && !group.includes(importer));
      return index < 0 ? undefined : { path: String(index), namespace: 'group' };
    });
    bundler.onLoad({ filter: /./, namespace: 'group' }, ({ path }) => ({
      contents: GROUPS[Number(path)].map((file) => `export * from ${JSON.stringify(file)};`).join('\n'),
      resolveDir: '.',
    }));
  },
};
