import { hookProblems } from '../../objects/hooks.js';
import type { Check } from '../types.js';

/** Helm and Argo CD annotations with which a hook would never run, or run in the wrong order. */
export const hookAnnotations: Check = {
  name: 'runtime',
  codes: { 'hook/unknown-event': 'error', 'hook/invalid-weight': 'warning' },
  prepare() {
    return ({ live, object, locate }) => {
      if (live || !object.metadata.annotations) return [];
      const problems = hookProblems({ object, origin: {}, locate });
      return problems.map((problem) => ({ ...problem, field: ['metadata', 'annotations'] }));
    };
  },
};
