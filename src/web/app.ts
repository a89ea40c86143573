import type { Role } from '../core/graph/formats/roles.js';
import type { SavedPage } from '../core/inspect/page.js';
import type { PageData, PageObject } from '../core/inspect/page-data.js';
import { Canvas } from './canvas/canvas.js';
import type { Point } from './canvas/layout.js';
import { crumbsOf, findingsLinkOf, shortfallOf, togglesOf } from './controls/bars.js';
import { fill, h, pageElement } from './controls/dom.js';
import { Panel } from './controls/panel.js';
import { Model } from './state/model.js';
import { hrefOf, hrefOfEnvironment, type Place, placeIn } from './state/place.js';
import { View } from './state/view.js';
import { joinNotes, namespaceLabel } from './words.js';

const NO_DATA: PageData = {
  objects: [],
  edges: [],
  findings: [],
  notChecked: [],
  kindAliases: [],
  clusters: [],
  notices: [],
};
/** A window that is being dragged sends many sizes, and a layout for each would stall it. */
const RESIZE_REST_MS = 100;

type Opening = Omit<SavedPage, 'graphs'>;

/** Holds the graph and the reader's place in it, and keeps the page showing them. */
export class App {
  readonly canvas: Canvas;
  readonly #search = pageElement('input', 'search');
  readonly #environments = pageElement('select', 'environments');
  readonly #clusters = pageElement('select', 'clusters');
  readonly #panel = pageElement('aside', 'panel');
  readonly #listLengths = new Map<string, number>();
  /** The roles that the reader has hidden, for each namespace of each cluster. */
  readonly #hidden = new Map<string, ReadonlySet<Role>>();
  #data = NO_DATA;
  #opening: Opening = {};
  #view = new View(new Model(this.#data), {});
  /** The last click, and what the page showed before it. */
  #click?: { id?: string; view: View };
  #resizing?: ReturnType<typeof setTimeout>;

  constructor() {
    this.canvas = new Canvas(pageElement('div', 'canvas'), {
      onClick: (id) => {
        this.#click = { id, view: this.#view };
        this.choose(id);
      },
      onDoubleClick: () => this.#openClicked(),
      onOutOfSight: (count) =>
        fill(pageElement('small', 'out-of-sight'), count > 0 && `${count} out of sight`),
      onResize: () => {
        clearTimeout(this.#resizing);
        this.#resizing = setTimeout(() => this.#showCanvas(), RESIZE_REST_MS);
      },
    });
    this.#environments.onchange = () => {
      location.assign(hrefOfEnvironment(this.#environments.value, this.#view.place));
    };
    addEventListener('hashchange', () => this.#showPlace());
    this.#search.oninput = () => this.#showSearch();
    this.#clusters.onchange = () => this.#switchTo(this.#clusters.value);
    // A link to where the reader already is changes no fragment, but must still end a search.
    this.#panel.onclick = ({ target }) => {
      if (target instanceof Element && target.closest('a')?.hash === location.hash) this.#showPlace();
    };
  }

  show(data: PageData, opening: Opening = {}): void {
    this.#data = data;
    this.#opening = opening;
    const { names = [], current = '' } = data.environments ?? {};
    fill(this.#environments, ...names.map((name) => h('option', { value: name }, name)));
    Object.assign(this.#environments, { value: current, hidden: names.length === 0 });
    fill(this.#clusters, ...data.clusters.map((name) => h('option', { value: name }, name)));
    this.#clusters.hidden = data.clusters.length === 0;
    fill(pageElement('ul', 'notices'), ...data.notices.map((text) => h('li', {}, text)));
    this.#render();
  }

  choose(id?: string): void {
    history.replaceState(null, '', hrefOf(this.#view.placeWith(id)));
    this.#showPlace();
  }

  move(direction: Point): void {
    const next = this.canvas.nextBox(this.#view.chosen?.id, direction);
    if (next !== undefined) this.choose(next);
  }

  open(): void {
    const { chosen } = this.#view;
    if (chosen) this.#go(this.#view.placeInside(chosen));
  }

  goUp(): void {
    this.#go(this.#view.placeAbove());
  }

  toggleBlast(): void {
    const { place, selected, blast } = this.#view;
    if (selected) this.#go({ ...place, blast: blast ? undefined : 'on' });
  }

  /** Ends the search, or else the selection. */
  dismiss(): void {
    if (this.#search.value === '') this.choose();
    else this.#showPlace();
  }

  /** Goes on from where the reader was before the first click, which may have dropped a blast radius. */
  #openClicked(): void {
    if (!this.#click) return;
    const { id, view } = this.#click;
    const box = view.scene.boxes.find((each) => each.id === id);
    if (view.blast) history.replaceState(null, '', hrefOf(view.place));
    if (box) this.#go(view.placeInside(box));
    else this.#showPlace();
  }

  /** Stays in the namespace, if the other cluster has it too. */
  #switchTo(cluster: string): void {
    const { namespace } = this.#view.root ?? this.#view.place;
    const isThere = this.#data.objects.some(
      (each) => each.cluster === cluster && each.namespace === namespace,
    );
    this.#go({ cluster, namespace: isThere ? namespace : undefined });
  }

  #go(place: Place): void {
    if (hrefOf(place) !== location.hash) history.pushState(null, '', hrefOf(place));
    this.#showPlace();
  }

  /** Shows what the URL says, and ends any search. */
  #showPlace(): void {
    this.#search.value = '';
    this.#listLengths.clear();
    this.#render(this.#view.model);
    this.#panel.scrollTop = 0;
    const { chosen } = this.#view;
    if (chosen) this.canvas.reveal(chosen.id);
    pageElement('p', 'spoken').textContent = chosen ? `${chosen.title}, ${chosen.caption}` : '';
  }

  #render(current?: Model): void {
    const { clusters, objects } = this.#data;
    const { root } = this.#opening;
    const asked = placeIn(location.hash);
    const wanted = asked ? asked.cluster : objects.find(({ id }) => id === root)?.cluster;
    const cluster = clusters.find((name) => name === wanted) ?? clusters[0];
    const model = current && cluster === this.#view.place.cluster ? current : new Model(this.#data, cluster);
    const place = { ...(asked ?? this.#firstPlace(model)), cluster };
    // Once chosen, the place must not shift when a second namespace appears.
    if (!asked && objects.length > 0) history.replaceState(null, '', hrefOf(place));
    this.#view = new View(model, place, this.#hidden.get(namespaceKey(place)));
    this.#showBars();
    this.#showPanel();
    this.#showCanvas();
  }

  /** A lone namespace is opened at once. */
  #firstPlace(model: Model): Place {
    const { level, root } = this.#opening;
    if (model.base !== undefined) return {};
    if (root !== undefined) return { root, selected: root };
    const namespaces = model.namespaces().filter(Boolean);
    return level !== 'cluster' && namespaces.length === 1 ? { namespace: namespaces[0] } : {};
  }

  #showBars(): void {
    const view = this.#view;
    const { place, root } = view;
    const namespace = place.namespace === undefined ? undefined : namespaceLabel(place.namespace);
    document.title = joinNotes(
      root?.name ?? namespace,
      place.cluster,
      this.#data.environments?.current,
      'Keelson',
    );
    this.#clusters.value = place.cluster ?? '';
    fill(pageElement('nav', 'crumbs'), ...crumbsOf(view));
    const toggles = togglesOf(view, (hidden) => {
      this.#hidden.set(namespaceKey(this.#view.place), hidden);
      // A toggle that looks the same outlives an update, so it must not keep the model that it was made for.
      this.#render(this.#view.model);
    });
    fill(pageElement('div', 'toggles'), ...toggles);
    fill(pageElement('p', 'shortfall'), shortfallOf(view));
    fill(pageElement('span', 'findings'), findingsLinkOf(view));
  }

  #showSearch(): void {
    this.#listLengths.clear();
    this.#showPanel();
    this.#panel.scrollTop = 0;
    this.canvas.highlight(this.#view.emphasis(this.#matches));
  }

  get #matches(): PageObject[] | undefined {
    const query = this.#search.value.trim();
    return query === '' ? undefined : this.#view.model.search(query);
  }

  #showPanel(): void {
    const panel = new Panel(this.#view, this.#listLengths, () => this.#showPanel());
    fill(this.#panel, ...panel.contents(this.#matches));
  }

  #showCanvas(): void {
    const view = this.#view;
    const { scene, blast, place, root, chosen, hidden } = view;
    // When any of these changes, the picture is framed anew.
    const subject = [place.cluster, place.namespace, place.root, root && blast && place.selected, ...hidden];
    this.canvas.draw(scene, JSON.stringify(subject), chosen?.id);
    this.canvas.highlight(view.emphasis(this.#matches));
  }
}

function namespaceKey({ cluster, namespace }: Place): string {
  return hrefOf({ cluster, namespace });
}
