import { groupBy } from '../../objects/collections.js';
import { type Picture, type PictureNode, STATE_NOTES } from './picture.js';

const FAULTY = 'stroke:#c62828,stroke-width:2px';
const ABSENT = 'stroke-dasharray:4 3';
const STYLES: Partial<Record<PictureNode['state'], string>> = {
  broken: FAULTY,
  missing: `${FAULTY},${ABSENT}`,
  optional: ABSENT,
  expected: ABSENT,
  unknown: ABSENT,
};

/** Mermaid reads HTML, Markdown and its own directives in a label, so all but plain characters are escaped. */
function quoted(text: string): string {
  return `"${text.replace(/[^\w ./,():=@-]/gu, (character) => `#${character.codePointAt(0)};`)}"`;
}

export function toMermaid({ nodes, edges }: Picture, direction: 'LR' | 'TD' = 'LR'): string {
  const names = new Map(nodes.map(({ id }, index) => [id, `n${index}`]));
  const places = groupBy(nodes, ({ place }) => place);
  function declare({ id, kind, name, state, contents }: PictureNode): string {
    const note = STATE_NOTES[state] ?? contents;
    return `${names.get(id)}[${quoted(`${kind}/${name}${note ? ` (${note})` : ''}`)}]`;
  }

  const lines = [...places].flatMap(([place, inPlace], index) => {
    const members = inPlace.map(declare);
    if (place === '' || places.size === 1) return members;
    return [`subgraph p${index}[${quoted(place)}]`, ...members.map((line) => `  ${line}`), 'end'];
  });
  for (const { from, to, type, count } of edges) {
    lines.push(`${names.get(from)} -->|${quoted(type ?? String(count))}| ${names.get(to)}`);
  }
  for (const { id, state } of nodes) {
    if (STYLES[state]) lines.push(`style ${names.get(id)} ${STYLES[state]}`);
  }
  return [`flowchart ${direction}`, ...lines.map((line) => `  ${line}`)].join('\n');
}
