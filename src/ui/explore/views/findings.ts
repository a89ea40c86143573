import type { Finding, NotChecked } from '../../../core/checks/types.js';
import { count } from '../../text.js';
import { faint, paragraph } from '../line.js';
import { isError } from '../model/catalog.js';
import type { State } from '../state/state.js';
import { problemRow } from './notices.js';
import { type Row, rowsOf, type View } from './view.js';

export function findingsView({ catalog, findingFilter: { severity, check } }: State): View {
  const findings = catalog.findings.filter((finding) => {
    return (severity ?? finding.severity) === finding.severity && (check ?? finding.check) === finding.check;
  });
  const errors = findings.filter(isError).length;
  const hidden = catalog.findings.length - findings.length;
  const filters = [severity && `${severity}s`, check].filter(Boolean).join(', ');
  const notChecked = filters === '' ? catalog.notChecked : [];
  return {
    title: filters === '' ? 'Findings' : `Findings: ${filters}`,
    note: `${count(errors, 'error')}, ${count(findings.length - errors, 'warning')}${hidden > 0 ? `, ${hidden} hidden` : ''}`,
    empty: hidden > 0 ? 'No finding passes the filter.' : 'Nothing is broken.',
    ...rowsOf([...findings, ...notChecked], keyOf, rowOf),
  };
}

function keyOf(item: Finding | NotChecked): string {
  if (!('holder' in item)) return item.message;
  const { holder, field, target, code, at } = item;
  return [holder, field, target, code, at.file, at.line].join(' ');
}

function rowOf(item: Finding | NotChecked): Row {
  if ('holder' in item) return { ...problemRow(item), id: item.holder };
  return {
    locate: () => item.at,
    draw: (width) => paragraph(faint('? '), faint(`Not checked: ${item.message}`), width),
  };
}
