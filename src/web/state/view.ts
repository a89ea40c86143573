import { type Role, roleOf } from '../../core/graph/formats/roles.js';
import type { PageObject } from '../../core/inspect/page-data.js';
import type { Emphasis } from '../canvas/canvas.js';
import { changeScene, clusterScene, namespaceScene, objectsIn, workloadScene } from '../scene/levels.js';
import { type Box, EMPTY_SCENE, type Scene } from '../scene/scene.js';
import { type Blast, blastOf } from './blast.js';
import type { Model } from './model.js';
import type { Place } from './place.js';

/** A namespace with more objects opens without its RBAC and policies, which would bury the rest. */
const MOST_OPENED_WHOLE = 40;

/** A place, worked out against the graph. */
export class View {
  readonly model: Model;
  readonly place: Place;
  readonly root?: PageObject;
  readonly selected?: PageObject;
  readonly blast?: Blast;
  /** The objects of the namespace level, and the roles among them that are not drawn. */
  readonly own: readonly PageObject[] = [];
  readonly hidden: ReadonlySet<Role> = new Set();
  readonly scene: Scene;
  readonly #boxes: ReadonlyMap<PageObject, Box>;

  constructor(model: Model, place: Place, chosenHidden?: ReadonlySet<Role>) {
    this.model = model;
    this.place = place;
    this.root = model.object(place.root);
    this.selected = model.object(place.selected);
    this.blast = place.blast && this.selected && blastOf(model, this.selected);
    if (this.root) this.scene = workloadScene(model, this.root, this.blast);
    else if (place.root !== undefined) this.scene = EMPTY_SCENE;
    else if (place.namespace === undefined)
      this.scene = model.base === undefined ? clusterScene(model) : changeScene(model);
    else {
      this.own = objectsIn(model, place.namespace);
      this.hidden = chosenHidden ?? hiddenAtFirst(this.own);
      this.scene = namespaceScene(model, place.namespace, this.hidden);
    }
    this.#boxes = new Map(this.scene.boxes.flatMap((box) => box.members.map((member) => [member, box])));
  }

  get isTopLevel(): boolean {
    return this.place.root === undefined && this.place.namespace === undefined;
  }

  /** Whether the boxes are namespaces. The page of a change has the changed objects at its top instead. */
  get isClusterLevel(): boolean {
    return this.isTopLevel && this.model.base === undefined;
  }

  /** Whether an object belongs to what this level shows, even if it is not drawn. */
  isAbout(object: PageObject): boolean {
    if (this.root) return this.#boxes.has(object);
    return this.isTopLevel || object.namespace === this.place.namespace;
  }

  /** The selected box, or the one that holds the selected object. */
  get chosen(): Box | undefined {
    if (this.selected) return this.#boxes.get(this.selected);
    return this.scene.boxes.find(({ id }) => id === this.place.selected);
  }

  /** What stands out in the picture. With matches, a search is under way. */
  emphasis(matches?: readonly PageObject[]): Emphasis {
    if (matches) return { highlighted: this.#boxIdsOf(matches) };
    const chosen = this.chosen?.id;
    if (this.blast) return { chosen, highlighted: this.#boxIdsOf(this.blast.keys()), isBlast: true };
    // The whole picture is about its root, so none of it fades.
    if (chosen === undefined || chosen === this.root?.id) return { chosen };
    const { arrows, hiddenArrows } = this.scene;
    const ends = [...arrows, ...hiddenArrows].map(({ from, to }) => [from, to]);
    return { chosen, highlighted: new Set([chosen, ...ends.filter((pair) => pair.includes(chosen)).flat()]) };
  }

  #boxIdsOf(objects: Iterable<PageObject>): Set<string> {
    return new Set(Array.from(objects).flatMap((object) => this.#boxes.get(object)?.id ?? []));
  }

  /** Selects an object here if it has a box, and otherwise at its own level. */
  placeOf(object: PageObject): Place {
    const isDrawn = this.#boxes.has(object) && !this.isClusterLevel;
    return isDrawn ? this.placeWith(object.id) : this.placeAbout(object);
  }

  /** The same picture, with another selection or none. */
  placeWith(selected?: string): Place {
    const { cluster, namespace, root, blast } = this.place;
    return {
      cluster,
      namespace,
      root,
      selected,
      blast: selected === this.place.selected ? blast : undefined,
    };
  }

  placeAbout({ id, cluster }: PageObject): Place {
    return { cluster, root: id, selected: id };
  }

  /** One level down: into a namespace's box, or else to its object. A blast radius comes along. */
  placeInside(box: Box): Place {
    const { cluster, selected, blast } = this.place;
    const { namespace } = box;
    if (namespace !== undefined) return { cluster, namespace, selected: this.selected?.id, blast };
    const root = box === this.chosen ? selected : box.id;
    return { cluster, root, selected: blast ? selected : root, blast };
  }

  /** One level up. The selection comes along, so that a blast radius can be seen at every level. */
  placeAbove(): Place {
    const { cluster, blast } = this.place;
    const namespace = this.model.base === undefined ? this.root?.namespace : undefined;
    return { cluster, namespace, selected: this.selected?.id, blast };
  }
}

function hiddenAtFirst(objects: readonly PageObject[]): Set<Role> {
  const isCrowded = objects.length > MOST_OPENED_WHOLE && objects.some((each) => roleOf(each) === 'workload');
  return new Set(isCrowded ? ['access', 'other'] : []);
}
