import { stringAt } from '../../objects/data.js';
import { describePath } from '../../objects/origin.js';
import type { ListShape, Shape } from '../model/shapes.js';
import type { Key } from '../places.js';
import { quote, shorten } from '../report.js';
import { nounOf } from './sections.js';

/** An entry of a map or list, linked to the entries above it. Undefined stands for the whole devfile. */
export interface Position {
  collection: object;
  key: Key;
  /** The shape of `collection`. */
  within: Shape;
  /** The position of `collection` itself. */
  above: Position | undefined;
}

/** The words that a message uses for a position, and the list item that they are relative to. */
interface Name {
  words: string;
  owner?: Position;
}

/** The start of a sentence about a position, such as `In the command "build", group.kind`. */
export function subject(position: Position | undefined): string {
  const { words, owner } = nameOf(position);
  if (owner) return `In ${nameOf(owner).words}, ${words}`;
  return words.replace(/^the /, 'The ').replace(/^item /, 'Item ');
}

function nameOf(position: Position | undefined): Name {
  if (!position) return { words: 'the devfile' };
  if (position.within.kind === 'list') return nameOfItem(position, position.within);
  let owner = position.above;
  if (owner?.within.kind === 'list' && owner.within.key === position.key) {
    return { words: `the ${nounOfItem(owner)} ${position.key}` };
  }
  const path = [shorten(String(position.key))];
  for (; owner && owner.within.kind !== 'list'; owner = owner.above) {
    if (!isTypeOfItem(owner)) path.unshift(String(owner.key));
  }
  return { words: describePath(path), owner };
}

/** Uses an item's name if it has one, because the name stays the same across files and the index does not. */
function nameOfItem(item: Position, { key }: ListShape): Name {
  const name = key && stringAt(item.collection, [item.key, key]);
  if (name) return { words: `the ${nounOfItem(item)} ${quote(name)}` };
  const list = nameOf(item.above);
  return { ...list, words: `item ${Number(item.key) + 1} of ${list.words}` };
}

function nounOfItem(item: Position): string {
  return nounOf(String(item.above?.key));
}

/** Whether this is a key like a component's `container`. Messages leave it out, and say only `image`. */
function isTypeOfItem({ key, within, above }: Position): boolean {
  const members = within.kind === 'struct' ? within.union?.members : undefined;
  return above?.within.kind === 'list' && members?.includes(String(key)) === true;
}
