import { RE2JS, RE2JSException } from 're2js';
import { type Fault, invalid } from './fault.js';

const CACHE_SIZE = 500;
const compiled = new Map<string, RE2JS>();

/** RE2, as in CUE: matching takes linear time whatever the pattern. */
export function compileRegexp(pattern: string): RE2JS | Fault {
  try {
    const regexp = compiled.get(pattern) ?? RE2JS.compile(pattern);
    if (compiled.size >= CACHE_SIZE) compiled.clear();
    compiled.set(pattern, regexp);
    return regexp;
  } catch (error) {
    if (error instanceof RE2JSException) return invalid(error.message);
    throw error;
  }
}
