import { stripVTControlCharacters } from 'node:util';
import { UserError } from '../core/objects/errors.js';
import { didYouMean } from '../core/objects/suggest.js';

/** What oclif throws for a wrong command line. `flags` holds the ones that it does not know. */
type OclifError = Error & { flags?: string[] };

/** oclif's closing advice. Its note on repeatable flags is untrue of ours, which take one value each time. */
const OCLIF_ADVICE = /\s*(Note: --.* multiple values\.[\s\S]*)?(See more help with --help\s*)?$/;

/** How oclif introduces what is wrong with a flag's value. */
const BAD_VALUE = /^Parsing (--\S+)\s+/;

/** Not `instanceof`: plugins throw the classes of their own copy of oclif. */
export function isOclifError(error: unknown): error is OclifError {
  return error instanceof Error && 'oclif' in error;
}

export function usageError(error: OclifError, flagNames: readonly string[] = []): UserError {
  const message = stripVTControlCharacters(error.message)
    .replace(OCLIF_ADVICE, '')
    .replace(BAD_VALUE, '$1: ');
  const [mistyped] = error.flags?.[0]?.split('=') ?? [];
  const flags = flagNames.map((name) => `--${name}`);
  const next = (mistyped && didYouMean(mistyped, flags)) ?? 'Add --help to see the usage.';
  return new UserError(message, { code: 'usage', next, cause: error });
}
