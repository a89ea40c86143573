import type { DataMap } from '../../objects/data.js';
import type { Origin } from '../../objects/origin.js';
import type { Events } from '../model/commands.js';
import { pluginOverrides } from '../model/components.js';
import { type Content, content, type Devfile } from '../model/devfile.js';
import { at, copyEntry, placeOf, setPlace, withPlace } from '../places.js';
import { aside, quote, type Report } from '../report.js';
import type { ImportKind } from './override.js';
import { entriesIn, itemsIn, LIST_SECTIONS, MAP_SECTIONS, type Section } from './sections.js';

/** A flattened parent or plugin. */
export interface Inherited {
  kind: ImportKind;
  content: Content;
}

type Layer = Inherited | { kind: 'main'; content: Content };

/** Merges a devfile with its parent and plugins, which come first. Reports any key that two of them define. */
export function mergeContent<T extends Partial<Devfile>>(
  main: T,
  inherited: readonly Inherited[],
  report: Report,
): T {
  const layers: Layer[] = [...inherited, { kind: 'main', content: main }];
  const joined: DataMap = {};
  for (const section of MAP_SECTIONS) {
    const entries: DataMap = {};
    const claims = new Claims(section, report);
    for (const layer of layers) {
      const own = entriesIn(layer.content, section);
      for (const name of Object.keys(own)) {
        if (claims.claim(name, layer, () => at(own, name, 'key'))) copyEntry(entries, own, name);
      }
    }
    if (Object.keys(entries).length > 0) joined[section.name] = entries;
  }
  for (const section of LIST_SECTIONS) {
    const claims = new Claims(section, report);
    const items = layers.flatMap((layer) =>
      itemsIn(layer.content, section)
        .filter((item) => claims.claim(String(item[section.key]), layer, () => at(item, section.key)))
        .filter((item) => !(layer.kind === 'main' && item.plugin)),
    );
    if (items.length > 0) joined[section.name] = items;
  }
  const events = layers.flatMap((layer) => layer.content.events ?? []);
  if (events.length > 0) joined.events = joinEvents(events);
  return inAuthorsOrder(main, joined) as T;
}

/** Records which file defined each key of a section. */
class Claims {
  readonly #owners = new Map<string, { layer: Layer; where: () => Origin | undefined }>();

  constructor(
    private readonly section: Section,
    private readonly report: Report,
  ) {}

  /** Returns false if another layer defines the key. Validation reports a repeat within one layer. */
  claim(name: string, layer: Layer, where: () => Origin | undefined): boolean {
    const owner = this.#owners.get(name);
    if (!owner) this.#owners.set(name, { layer, where });
    if (!owner || owner.layer === layer) return true;
    const definer = owner.layer.kind === 'parent' ? 'the parent' : 'a plugin';
    this.report.error('conflict', {
      message: `The ${this.section.noun} ${quote(name)} is already defined by ${definer}${aside(owner.where())}.`,
      at: where(),
      next: this.#advice(owner.layer, layer),
    });
    return false;
  }

  #advice(owner: Layer, rival: Layer): string {
    const { name } = this.section;
    const canOverride = owner.kind === 'parent' || name in pluginOverrides.fields;
    if (rival.kind !== 'main' || !canOverride) return 'Rename one of the two.';
    return `To override it, move this entry under ${owner.kind}.${name}. To have both, rename it.`;
  }
}

function joinEvents(all: readonly Events[]): Events {
  const joined: Record<string, string[]> = {};
  const seen = new Set<string>();
  for (const [event, ids] of all.flatMap((events) => Object.entries(events))) {
    for (const [index, id] of (ids ?? []).entries()) {
      if (seen.has(`${event} ${id}`)) continue;
      seen.add(`${event} ${id}`);
      const list = joined[event] ?? [];
      setPlace(list, list.length, placeOf(ids, index));
      list.push(id);
      joined[event] = list;
    }
  }
  return joined;
}

/** A section that only the imports have goes where `parent` was written, or at the end if there is none. */
function inAuthorsOrder(main: DataMap, joined: DataMap): DataMap {
  const added = Object.keys(joined).filter((name) => !(name in main));
  const order = Object.keys(main).flatMap((name) => (name === 'parent' ? added : [name]));
  const result: DataMap = withPlace(placeOf(main), {});
  for (const name of new Set([...order, ...added])) {
    if (!(name in content.fields)) copyEntry(result, main, name);
    else if (name in joined) result[name] = joined[name];
  }
  return result;
}
