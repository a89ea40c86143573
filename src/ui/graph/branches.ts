import { type PictureNode, STATE_NOTES } from '../../core/graph/formats/picture.js';
import { printable } from '../text.js';
import { theme } from '../theme.js';

export interface Branch {
  text: string;
  children: Branch[];
}

/** Branches under a heading, joined by box-drawing lines. */
export function formatBranches(root: Branch): string {
  const lines = [root.text];
  const pending = childrenOf(root, '');
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { branch, indent, isLast } = next;
    const joint = indent + (isLast ? '└─' : '├─');
    lines.push(`${theme.faint(joint)} ${branch.text}`);
    for (const child of childrenOf(branch, indent + (isLast ? '   ' : '│  '))) pending.push(child);
  }
  return lines.join('\n');
}

/** Last first, for a stack. */
function childrenOf(
  { children }: Branch,
  indent: string,
): { branch: Branch; indent: string; isLast: boolean }[] {
  return children.toReversed().map((branch, index) => ({ branch, indent, isLast: index === 0 }));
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
