import { count } from '../text.js';

export interface Block {
  text: string;
  /** Takes the place of `text` if there is room. */
  detailed?: string;
}

export interface Section {
  title?: string;
  /** The head of a table whose rows the blocks are. */
  table?: string;
  blocks: Block[];
  /** What one block is called when it is left out. */
  noun: string;
  /** The lowest rank gets its room first. */
  rank: number;
}

/** Room for the note on what was left out. */
const NOTE_LENGTH = 500;

/** Joins the sections in their order, within `limit` characters. Details go first, and then the highest ranks. */
export function fitSections(opening: string, sections: readonly Section[], limit: number): string {
  const headings = sections.reduce((sum, section) => sum + `${headOf(section)}\n\n`.length, 0);
  let room = limit - opening.length - headings - NOTE_LENGTH;
  const shown = new Map<Block, string>();
  const omissions: string[] = [];

  for (const { blocks, noun } of sections.toSorted((a, b) => a.rank - b.rank)) {
    for (const block of blocks) {
      if (block.text.length >= room) break;
      shown.set(block, block.text);
      room -= block.text.length + 1;
    }
    const omitted = blocks.filter((block) => !shown.has(block)).length;
    if (omitted > 0) omissions.push(count(omitted, noun));
  }

  // The shortest come first, so that one huge object does not crowd out many small ones.
  const extraOf = ({ text, detailed = text }: Block): number => detailed.length - text.length;
  let undetailed = 0;
  for (const block of [...shown.keys()].sort((a, b) => extraOf(a) - extraOf(b))) {
    if (block.detailed === undefined) continue;
    if (extraOf(block) > room) {
      undetailed++;
      continue;
    }
    shown.set(block, block.detailed);
    room -= extraOf(block);
  }
  if (undetailed > 0) omissions.push(`the fields of ${count(undetailed, 'change')}`);

  const note = `> To fit in a comment, this leaves out ${omissions.join(', ')}. Run \`keelson diff --base\` to see all.`;
  const parts = sections.map((section) => {
    const texts = section.blocks.flatMap((block) => shown.get(block) ?? []);
    return texts.length > 0 ? `${headOf(section)}${texts.join('\n').trimEnd()}` : '';
  });
  return [opening, omissions.length > 0 ? note : '', ...parts].filter(Boolean).join('\n\n');
}

function headOf({ title, table }: Section): string {
  return [title && `### ${title}\n\n`, table && `${table}\n`].filter(Boolean).join('');
}
