import { createRequire } from 'node:module';
import type { RE2JS } from 're2js';
import { type Fault, invalid } from './fault.js';

const CACHE_SIZE = 500;
const compiled = new Map<string, RE2JS>();

/** RE2, as in CUE: matching takes linear time whatever the pattern. */
export function compileRegexp(pattern: string): RE2JS | Fault {
  const known = compiled.get(pattern);
  if (known) return known;
  // The package is large and few definitions match text. Evaluation cannot await an `import()`.
  const re2: typeof import('re2js') = createRequire(import.meta.url)('re2js');
  try {
    const regexp = re2.RE2JS.compile(pattern);
    if (compiled.size >= CACHE_SIZE) compiled.clear();
    compiled.set(pattern, regexp);
    return regexp;
  } catch (error) {
    if (error instanceof re2.RE2JSException) return invalid(error.message);
    throw error;
  }
}
