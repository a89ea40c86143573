import { Multimap } from '../../core/graph/multimap.js';
import { joinNotes } from '../words.js';
import type { Arrow, Box, Scene } from './scene.js';

/** More would be too small to read, and slow to lay out. */
const MOST_BOXES = 300;
const MOST_ARROWS = 900;
/** A box with more, such as a pull secret that every workload uses, would make the picture unreadable. */
const MOST_ARROWS_AT_A_BOX = 30;
/** Arrows beyond one for each box are those that cross, and that take seconds to lay out. */
const MOST_CROSS_ARROWS = 80;

/** Leaves out the arrows of the busiest boxes until the rest can be read, and says so on those boxes. */
export function withoutHubArrows(scene: Scene): Scene {
  const touching = arrowsByBox(scene.arrows);
  let most = MOST_ARROWS_AT_A_BOX;
  const isHub = (id: string): boolean => touching.get(id).size > most;
  const isHidden = ({ from, to }: Arrow): boolean => isHub(from) || isHub(to);
  const shown = (): Arrow[] => scene.arrows.filter((arrow) => !isHidden(arrow));
  while (isTangled(shown())) most--;
  const noted = (box: Box): Box => {
    return { ...box, caption: joinNotes(box.caption, `${touching.get(box.id).size} arrows hidden`) };
  };
  return {
    ...scene,
    boxes: scene.boxes.map((box) => (isHub(box.id) ? noted(box) : box)),
    arrows: shown(),
    hiddenArrows: scene.arrows.filter(isHidden),
  };
}

function isTangled(arrows: readonly Arrow[]): boolean {
  const ends = new Set(arrows.flatMap(({ from, to }) => [from, to]));
  return arrows.length - ends.size > MOST_CROSS_ARROWS;
}

/** Keeps the root, then what is faulty or changed, then the rest, each together with what it leads to. */
export function withinLimits(scene: Scene, root?: string): Scene {
  const { boxes, arrows } = scene;
  if (boxes.length <= MOST_BOXES && arrows.length <= MOST_ARROWS) return scene;
  const touching = arrowsByBox(arrows);
  const faulty = boxes.filter(({ severity, change }) => severity ?? change);
  const seeds = [...(root ? [root] : []), ...[...faulty, ...boxes].map(({ id }) => id)];

  const kept = new Set<string>();
  const drawn: Arrow[] = [];
  for (const id of breadthFirst(seeds, touching)) {
    const added = [...touching.get(id)].filter(({ from, to }) => kept.has(from) || kept.has(to));
    if (kept.size === MOST_BOXES || drawn.length + added.length > MOST_ARROWS) break;
    kept.add(id);
    drawn.push(...added);
  }
  const byId = new Map(boxes.map((box) => [box.id, box]));
  return {
    ...scene,
    boxes: [...kept].flatMap((id) => byId.get(id) ?? []),
    arrows: drawn,
    undrawn: boxes.filter(({ id }) => !kept.has(id)),
  };
}

function arrowsByBox(arrows: readonly Arrow[]): Multimap<Arrow> {
  const touching = new Multimap<Arrow>();
  for (const arrow of arrows) for (const end of [arrow.from, arrow.to]) touching.add(end, arrow);
  return touching;
}

function* breadthFirst(seeds: readonly string[], touching: Multimap<Arrow>): Iterable<string> {
  const seen = new Set<string>();
  for (const seed of seeds) {
    const queue = [seed];
    for (const id of queue) {
      if (seen.has(id)) continue;
      seen.add(id);
      yield id;
      for (const { from, to } of touching.get(id)) queue.push(from === id ? to : from);
    }
  }
}
