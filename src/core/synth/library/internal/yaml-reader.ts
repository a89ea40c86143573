import { LineCounter, parseAllDocuments, type Tags } from 'yaml';
import { UserError } from '../../../objects/errors.js';
import { warnAt } from './diagnostics.js';

const MAX_ALIASES = 10_000;

/** Without the timestamp tag, a date stays the text that it was written as. */
function withoutTimestamps(tags: Tags): Tags {
  return tags.filter((tag) => typeof tag === 'string' || !tag.tag.endsWith(':timestamp'));
}

/** The non-empty documents of a stream. Read as YAML 1.1 by the package that cdk8s uses, for the same values. */
export function parseStream(text: string, file: string): unknown[] {
  const lineCounter = new LineCounter();
  const options = {
    version: '1.1',
    customTags: withoutTimestamps,
    lineCounter,
    prettyErrors: false,
  } as const;
  const values = parseAllDocuments(text, options).map((document) => {
    for (const { code, message, pos } of document.errors) {
      const { line, col: column } = lineCounter.linePos(pos[0]);
      const at = { file, line, column };
      if (code !== 'DUPLICATE_KEY') {
        throw new UserError(`${file}:${line} is not valid YAML: ${message}.`, { code: 'yaml/syntax', at });
      }
      // Published Helm charts have these, and work.
      warnAt(at, {
        code: 'yaml/duplicate-key',
        message: 'This key is repeated, and its last value wins.',
        next: 'Remove the others.',
      });
    }
    return document.toJS({ maxAliasCount: MAX_ALIASES });
  });
  return values.filter((value) => typeof value !== 'object' || Object.keys(value ?? {}).length > 0);
}
