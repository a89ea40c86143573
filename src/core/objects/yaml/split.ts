/** A stretch of a file that holds one document, so that it can be parsed, or fail, on its own. */
export interface Section {
  readonly text: string;
  /** The line of the file on which the section starts, counted from 1. */
  readonly line: number;
}

/** Each boundary matches the end of a document. */
const YAML_BOUNDARY = /\n(?=---(?:\s|$))|\n\.\.\.(?:[ \t][^\n]*)?\n/g;
/** `jq` prints objects one after another with no separator, and kubectl reads that. */
const JSON_BOUNDARY = new RegExp(String.raw`${YAML_BOUNDARY.source}|\}\s*\n(?=\{)`, 'g');
const ONLY_DIRECTIVES = /^(?:[ \t]*(?:#.*)?\n)*%/;

export function splitSections(saved: string): Section[] {
  // Files that were joined with `cat` keep the byte order mark of each.
  const text = saved.replace(/\r\n?/g, '\n').replace(/(^|\n)\uFEFF/g, '$1');
  const boundary = /^\s*\{/.test(text) ? JSON_BOUNDARY : YAML_BOUNDARY;
  const ends = [
    ...Array.from(text.matchAll(boundary), (match) => match.index + match[0].length),
    text.length,
  ];
  const sections: Section[] = [];
  let start = 0;
  let line = 1;
  for (const end of ends) {
    const piece = text.slice(start, end);
    // `%YAML 1.1` belongs to the document whose marker follows it.
    const isPreamble = end < text.length && ONLY_DIRECTIVES.test(piece) && !/^---/m.test(piece);
    if (piece === '' || isPreamble) continue;
    sections.push({ text: piece, line });
    line += countLineBreaks(piece);
    start = end;
  }
  return sections;
}

function countLineBreaks(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}
