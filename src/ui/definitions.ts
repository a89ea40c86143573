import type { DefinitionDetails, DefinitionSummary } from '../core/oam/definitions/describe.js';
import type { Parameter } from '../core/oam/properties/parameters.js';
import { stringifyJson } from '../core/objects/json.js';
import { describeOrigin } from '../core/objects/origin.js';
import { formatTable } from './table.js';
import { printable } from './text.js';
import { theme } from './theme.js';

/** A longer type, such as a long choice, goes after the description and keeps the columns narrow. */
const TYPE_WIDTH = 26;

export function formatDefinitionList(definitions: readonly DefinitionSummary[]): string {
  const rows = definitions.map(({ name, kind, source, description }) => {
    return [theme.name(printable(name)), kind, source, printable(description)];
  });
  return formatTable([headings('NAME', 'KIND', 'SOURCE', 'DESCRIPTION'), ...rows]);
}

export function formatDefinition(definition: DefinitionDetails): string {
  const { name, kind, source, description, appliesTo = [], at, parameters } = definition;
  const from = source === 'built-in' ? source : describeOrigin(at);
  const lines = [`${theme.strong(printable(name))} ${theme.faint(`(${kind}, ${printable(from)})`)}`];
  if (description) lines.push(printable(description));
  if (appliesTo.length > 0) lines.push(`Applies to: ${printable(appliesTo.join(', '))}`);
  const table = formatTable([
    headings('PROPERTY', 'TYPE', 'DEFAULT', 'DESCRIPTION'),
    ...parameters.map(rowOf),
  ]);
  return [...lines, '', parameters.length > 0 ? table : 'It declares no properties.'].join('\n');
}

function headings(...names: string[]): string[] {
  return names.map((name) => theme.faint(name));
}

function rowOf({ name, type, required, default: fallback, description, when }: Parameter): string[] {
  const isLong = type.length > TYPE_WIDTH;
  const notes = [description, isLong && `(${type})`, when && `(when ${when})`].filter(Boolean);
  return [
    theme.name(printable(name)),
    isLong ? '…' : printable(type),
    required ? theme.warning('required') : printable(stringifyJson(fallback) ?? ''),
    printable(notes.join(' ')),
  ];
}
