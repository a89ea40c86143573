import type { FieldSource } from '../../core/devfile/flatten/explain.js';
import { stringifyJson } from '../../core/objects/json.js';
import { describeOrigin } from '../../core/objects/origin.js';
import { formatTable } from '../table.js';
import { printable } from '../text.js';
import { theme } from '../theme.js';

const VALUE_WIDTH = 40;

export function formatExplanation(fields: readonly FieldSource[]): string {
  const rows = fields.map(({ field, value, at, setBy }) => {
    const text = stringifyJson(value);
    const shown = text.length > VALUE_WIDTH ? `${text.slice(0, VALUE_WIDTH - 1)}…` : text;
    const source = at ? theme.name(printable(describeOrigin(at))) : theme.faint(`(${setBy})`);
    return [printable(field), printable(shown), source];
  });
  return formatTable([['FIELD', 'VALUE', 'SET BY'].map((title) => theme.strong(title)), ...rows]);
}
