/* Common mistakes from pasting, merging and templating. A parser reports only their effects. */

export interface Diagnosis {
  readonly message: string;
  readonly next: string;
  /** Where it is in the document's text. */
  readonly offset: number;
}

/** A sign of a known mistake. The pattern's match ends where the mistake starts. */
type Symptom = Omit<Diagnosis, 'offset'> & { readonly pattern: RegExp };

/** Web pages and word processors put these where a space was typed. */
const ODD_SPACE = /[\u00A0\u2000-\u200B\u202F\u205F\u2060\u3000]/;
const JSON_START = /^\s*[{[]\s*["{/]/;

const STRAY_SPACE = {
  message: 'This is a no-break space or another invisible character, which YAML takes for text.',
  next: 'Replace each with a plain space. If it belongs to the value, put the value in quotes.',
};
const COMMENT = {
  message: 'This is a // or /* comment, which neither JSON nor YAML has.',
  next: 'Remove it. In YAML, a comment starts with #.',
};
const TEMPLATE = {
  message: 'This is a template, not YAML: it holds an unquoted {{ … }}.',
  next: 'Quote the value, or render it first, as in `helm template . | keelson graph check -f -`.',
};

/** These are mistakes wherever they appear, because text inside a block is always indented. */
const SYMPTOMS_ANYWHERE: readonly Symptom[] = [
  {
    pattern: /(?=\0)/,
    message: 'This holds NUL bytes, as UTF-16 and binary files do.',
    next: 'Save the file as UTF-8.',
  },
  {
    pattern: /(?=\p{Cc}\[[\d;]+m)/u,
    message: "This holds a terminal's colour codes.",
    next: 'Turn off colour in the program that wrote it.',
  },
  {
    pattern: /^(?=<{7} |={7}$|>{7} )/m,
    message: 'This is the marker of a merge conflict.',
    next: 'Resolve the conflict, and remove the <<<<<<<, ======= and >>>>>>> lines.',
  },
  {
    pattern: /^(?=```)/m,
    message: 'This is a Markdown code fence.',
    next: 'Keep only what is between the ``` lines.',
  },
  {
    pattern: /^(?=\s*<(?:!doctype|html))/i,
    message: 'This is a web page, not YAML.',
    next: 'Download the raw file instead.',
  },
  {
    pattern: /^(?=(?:\$ )?(?:cat|kubectl) |EOF$)/m,
    message: 'This line belongs to a shell command.',
    next: 'Keep only the YAML.',
  },
  { pattern: /^(?=\{\{)/m, ...TEMPLATE },
  { pattern: /^(?=\/[/*])/m, ...COMMENT },
];

/** A block of text may hold these, so they count only on a line that the parser could not read. */
const LINE_SYMPTOMS: readonly Symptom[] = [
  { pattern: new RegExp(`^(?:[ -]*|[^:]*:)(?=${ODD_SPACE.source})`), ...STRAY_SPACE },
  { pattern: /(?=\{\{)/, ...TEMPLATE },
  { pattern: /(?:^|\s)(?=\/\/|\/\*\s)/, ...COMMENT },
];

const YAML_LINE_SYMPTOMS: readonly Symptom[] = [
  ...LINE_SYMPTOMS,
  {
    pattern: /^ *(?=\t)/,
    message: 'This line is indented with a tab.',
    next: 'YAML indents with spaces; replace the tab.',
  },
  {
    pattern: /^(?!---\s*$) *(?=(?:-{2,}|[–—]-*)\s*$)/,
    message: 'This line does not separate documents.',
    next: 'Write exactly three hyphens, at the start of the line.',
  },
  {
    pattern: /^ *[\w./-]+(?=(?::[^\s:]|：)(?!.*:(?: |$)))/,
    message: 'This key is not followed by a colon and a space.',
    next: 'Write it as `key: value`.',
  },
  {
    pattern: /^ *(?:- +)*(?:[\w./-]+: +|- +)(?=[@%`]|\*\W)/,
    message: 'This value starts with a character that YAML reserves.',
    next: 'Put the value in quotes.',
  },
  {
    pattern: /^[ -]*\w[\w./-]*: +[^\s"'{[&!|>#][^#]*?(?=: )/,
    message: 'This value holds a colon and a space, which YAML takes for another key.',
    next: 'Put the value in quotes, or give each key a line of its own.',
  },
];

/** The likely reason why a parser gave up at an offset. */
export function diagnose(text: string, stoppedAt: number): Diagnosis | undefined {
  const symptoms = JSON_START.test(text) ? LINE_SYMPTOMS : YAML_LINE_SYMPTOMS;
  const suspects = suspectLines(text, stoppedAt).map((line) => firstSymptom(symptoms, line));
  return (
    firstSymptom(SYMPTOMS_ANYWHERE, { text, start: 0 }) ?? suspects.find((mistake) => mistake !== undefined)
  );
}

interface Excerpt {
  readonly text: string;
  readonly start: number;
}

function firstSymptom(symptoms: readonly Symptom[], { text, start }: Excerpt): Diagnosis | undefined {
  for (const { pattern, message, next } of symptoms) {
    const match = pattern.exec(text);
    if (match) return { message, next, offset: start + match.index + match[0].length };
  }
  return undefined;
}

/** A parser notices many mistakes one line late. A line that is indented further may end a block of text. */
function suspectLines(text: string, offset: number): Excerpt[] {
  const line = lineAround(text, offset);
  if (line.start === 0) return [line];
  const previous = lineAround(text, line.start - 1);
  const indentOf = (each: Excerpt): number => each.text.search(/[^ ]|$/);
  return indentOf(previous) > indentOf(line) ? [line] : [line, previous];
}

function lineAround(text: string, offset: number): Excerpt {
  const start = text.slice(0, offset).lastIndexOf('\n') + 1;
  const end = text.indexOf('\n', start);
  return { text: text.slice(start, end < 0 ? undefined : end), start };
}

const INDENTING_SPACE = new RegExp(`^-?(?=${ODD_SPACE.source})`);
const TRAILING_SPACE = new RegExp(`^[\\w./-]+(?=${ODD_SPACE.source}+$)`);

type MistakeFinder = (plainScalar: string, start: number) => Diagnosis | undefined;

/**
 * Some mistakes leave the text valid, but make a key or a value of what was meant as neither.
 * This gives a check for each unquoted scalar, or undefined if the text cannot hold such a mistake.
 */
export function silentMistakeFinder(text: string): MistakeFinder | undefined {
  const isJson = JSON_START.test(text);
  if (!isJson && !ODD_SPACE.test(text)) return undefined;
  return (value, start) => {
    if (isJson && /^\/[/*]/.test(value)) return { ...COMMENT, offset: start };
    const before = TRAILING_SPACE.exec(value) ?? (startsLine(text, start) && INDENTING_SPACE.exec(value));
    return before ? { ...STRAY_SPACE, offset: start + before[0].length } : undefined;
  };
}

function startsLine(text: string, offset: number): boolean {
  let start = offset;
  while (text[start - 1] === ' ') start--;
  return start === 0 || text[start - 1] === '\n';
}
