import { RE2JS, RE2JSSyntaxException } from 're2js';
import { memoised } from '../../../objects/collections.js';

/** A regular expression as Go reads it, which differs from JavaScript in syntax and never backtracks. */
export const compilePattern = memoised((pattern: string): RE2JS | undefined => {
  try {
    return RE2JS.compile(pattern);
  } catch (error) {
    if (error instanceof RE2JSSyntaxException) return undefined;
    throw error;
  }
});
