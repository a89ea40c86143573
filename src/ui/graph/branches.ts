import { type PictureNode, STATE_NOTES } from '../../core/graph/formats/picture.js';
import { printable } from '../text.js';
import { theme } from '../theme.js';
import { treeRows } from '../tree-rows.js';

export interface Branch {
  text: string;
  children: Branch[];
}

/** Branches under a heading, joined by box-drawing lines. */
export function formatBranches(root: Branch): string {
  const rows = treeRows(root, ({ children }) => children);
  return [root.text, ...rows.map(({ item, prefix }) => `${theme.faint(prefix)} ${item.text}`)].join('\n');
}

/** `Kind/name`, with its namespace if that is not `place`, and with a sign if something is wrong. */
export function formatNode(node: PictureNode, place: string): string {
  const prefix = node.place === place || node.place === '' ? '' : `${node.place}/`;
  const name = `${printable(`${prefix}${node.kind}/`)}${theme.name(printable(node.name))}`;
  const note = STATE_NOTES[node.state];
  if (node.state === 'broken' || node.state === 'missing') return `${name} ${theme.error(`✗ ${note}`)}`;
  const aside = note ?? node.contents;
  return aside === undefined ? name : `${name} ${theme.faint(`(${printable(aside)})`)}`;
}

export function formatId(id: string): string {
  return theme.name(printable(id));
}
