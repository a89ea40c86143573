import type { Plugin } from 'rolldown';
import { BUILT_IN_RULES } from '../../src/core/graph/table/built-in.js';

/** Bundles the built-in reference table as checked and parsed data. */
export const compiledReferences: Plugin = {
  name: 'compiled-references',
  load: {
    filter: { id: /graph[\\/]table[\\/]built-in\.ts$/ },
    // V8 reads JSON faster than the same data as a literal.
    handler: () =>
      `export const BUILT_IN_RULES = JSON.parse(${JSON.stringify(JSON.stringify(BUILT_IN_RULES))});`,
  },
};
