import { stringAt } from '../../objects/data.js';
import { describePath } from '../../objects/origin.js';
import type { ListShape, Shape } from '../model/shapes.js';
import type { Key } from '../places.js';
import { quote, shorten } from '../report.js';
import { nounOf } from './sections.js';

/** An entry of a map or list, with the way to it. Where a spot is undefined, the whole devfile is meant. */
export interface Spot {
  holder: object;
  key: Key;
  /** The shape of `holder`. */
  within: Shape;
  /** The spot of `holder`. */
  above: Spot | undefined;
}

/** What a message calls a spot, and the list item that this name is relative to. */
interface Name {
  words: string;
  owner?: Spot;
}

/** What a sentence about a spot starts with: `In the command "build", group.kind`, or `metadata.version`. */
export function subject(spot: Spot | undefined): string {
  const { words, owner } = nameOf(spot);
  if (owner) return `In ${nameOf(owner).words}, ${words}`;
  return words.replace(/^the /, 'The ').replace(/^item /, 'Item ');
}

function nameOf(spot: Spot | undefined): Name {
  if (!spot) return { words: 'the devfile' };
  if (spot.within.kind === 'list') return nameOfItem(spot, spot.within);
  let owner = spot.above;
  if (owner?.within.kind === 'list' && owner.within.key === spot.key) {
    return { words: `the ${nounOfItem(owner)} ${spot.key}` };
  }
  const path = [shorten(String(spot.key))];
  for (; owner && owner.within.kind !== 'list'; owner = owner.above) {
    if (!isTypeOfItem(owner)) path.unshift(String(owner.key));
  }
  return { words: describePath(path), owner };
}

/** An item goes by its name where it has one: that holds across files, as a position does not. */
function nameOfItem(item: Spot, { key }: ListShape): Name {
  const name = key && stringAt(item.holder, [item.key, key]);
  if (name) return { words: `the ${nounOfItem(item)} ${quote(name)}` };
  const list = nameOf(item.above);
  return { ...list, words: `item ${Number(item.key) + 1} of ${list.words}` };
}

function nounOfItem(item: Spot): string {
  return nounOf(String(item.above?.key));
}

/** Such as `container` in a component, which people leave out when they speak of its image. */
function isTypeOfItem({ key, within, above }: Spot): boolean {
  const members = within.kind === 'struct' ? within.union?.members : undefined;
  return above?.within.kind === 'list' && members?.includes(String(key)) === true;
}
