import { describePath } from '../../objects/origin.js';
import type { Check, CheckName } from '../types.js';
import { describeObject } from '../wording.js';

/**
 * Labels and annotations that YAML reads as a number or a boolean. The reader has made them text, so that the
 * other checks can run. It is part of `references` too, because `graph check` must not pass such a file.
 */
export function unquotedMetadata(name: CheckName): Check {
  return {
    name,
    codes: { 'schema/unquoted': 'error' },
    predictsServer: true,
    prepare({ sources = [] }) {
      const repaired = sources.filter(({ unquotedFields }) => unquotedFields);
      const fields = new Map(repaired.map(({ object, unquotedFields }) => [object, unquotedFields]));
      return (node, written) =>
        (fields.get(written) ?? []).map((field) => ({
          code: 'schema/unquoted',
          field,
          message: `${describeObject(node)}: ${describePath(field)} must be a string, but YAML does not read it as one.`,
          next: 'Put the value in quotes.',
        }));
    },
  };
}
