import type { Plugin } from 'esbuild';
import { BUILT_IN_RULES } from '../../src/core/graph/table/built-in.js';

/** Bundles the built-in reference table as checked and parsed data. */
export const compiledReferences: Plugin = {
  name: 'compiled-references',
  setup(build) {
    const json = JSON.stringify(BUILT_IN_RULES);
    build.onLoad({ filter: /graph[\\/]table[\\/]built-in\.ts$/ }, () => ({
      // V8 reads JSON faster than the same data as a literal.
      contents: `export const BUILT_IN_RULES = JSON.parse(${JSON.stringify(json)});`,
    }));
  },
};
