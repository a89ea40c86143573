import { ROLES, roleOf, wordsFor } from '../../core/graph/formats/roles.js';
import type { PageFinding, PageObject } from '../../core/inspect/page-data.js';
import type { Box } from '../scene/scene.js';
import type { Blast } from '../state/blast.js';
import type { Link } from '../state/model.js';
import { hrefOf, type Place } from '../state/place.js';
import type { View } from '../state/view.js';
import { counted } from '../words.js';
import { h } from './dom.js';
import { filteredFindings, filterRows, findingRow } from './findings.js';
import { boxRow, changeLines, factsOf, objectRow } from './rows.js';
import { pathRow, policyRow } from './traffic.js';

const ROWS_AT_A_TIME = 100;

/** The side panel's contents. It also is the whole graph as text, for those who cannot use the drawing. */
export class Panel {
  readonly #view: View;
  readonly #listLengths: Map<string, number>;
  readonly #redraw: () => void;

  /** `listLengths` has the lengths to which the reader has extended the lists, by their headings. */
  constructor(view: View, listLengths: Map<string, number>, redraw: () => void) {
    this.#view = view;
    this.#listLengths = listLengths;
    this.#redraw = redraw;
  }

  /** With matches, a search is under way. */
  contents(matches?: readonly PageObject[]): Node[] {
    const { place, selected, chosen } = this.#view;
    if (matches?.length === 0) return [hint('No object has that in its id or labels.')];
    if (matches) return this.#objects('Matches', matches);
    if (selected) return this.#details(selected);
    if (chosen) return this.#namespace(chosen);
    return place.findings ? this.#allFindings() : this.#overview();
  }

  #allFindings(): Node[] {
    const view = this.#view;
    const filters = view.model.findings.length > 0 ? filterRows(view) : [];
    return [...filters, ...this.#findingsOrNone(filteredFindings(view)), ...this.#notChecked()];
  }

  #notChecked(): Node[] {
    return this.#list('Not checked', this.#view.model.notChecked, (text) =>
      h('p', { className: 'card other' }, text),
    );
  }

  #changes(objects: readonly PageObject[]): Node[] {
    if (this.#view.model.base === undefined) return [];
    const changed = objects.filter(({ change }) => change);
    return [
      ...(changed.length > 0 ? this.#objects('Changes', changed) : [hint('No changes here.')]),
      ...this.#notChecked(),
    ];
  }

  #overview(): Node[] {
    const view = this.#view;
    const boxes = [...view.scene.boxes, ...view.scene.undrawn];
    if (!view.isClusterLevel) boxes.sort((a, b) => ROLES.indexOf(a.role) - ROLES.indexOf(b.role));
    const objects = view.model.objects.filter((object) => view.isAbout(object));
    return [
      ...this.#problems(objects),
      ...this.#changes(objects),
      ...this.#list('In this view', boxes, (box) => boxRow(view, box)),
      ...this.#objects(
        'Unused',
        objects.filter(({ isUnused }) => isUnused),
      ),
    ];
  }

  #namespace(box: Box): Node[] {
    const view = this.#view;
    const workloads = box.members.filter(({ hasPods, workload }) => hasPods && !workload);
    return [
      h('p', { className: `kind ${box.role}` }, box.caption),
      h('h2', {}, box.title),
      h(
        'p',
        { className: 'actions' },
        action('Open', view.placeInside(box)),
        action('Close', view.placeWith()),
      ),
      ...this.#problems(box.members),
      ...this.#objects('Workloads', workloads),
    ];
  }

  #problems(objects: readonly PageObject[]): Node[] {
    const { model, isTopLevel, chosen } = this.#view;
    const ids = new Set(objects.map(({ id }) => id));
    // Only the top has room for the findings that are about no object.
    const findings =
      isTopLevel && !chosen ? model.findings : model.findings.filter(({ holder }) => ids.has(holder));
    const unhealthy = objects.filter(({ health }) => health && health.state !== 'healthy');
    return [...this.#findingsOrNone(findings), ...this.#objects('Not healthy', unhealthy)];
  }

  #findingsOrNone(findings: readonly PageFinding[]): Node[] {
    return findings.length === 0 ? [hint('No findings here.')] : this.#findings(findings);
  }

  #details(object: PageObject): Node[] {
    const view = this.#view;
    const { model, blast, chosen, isClusterLevel } = view;
    const alike = chosen && !isClusterLevel ? chosen.members.filter((each) => each !== object) : [];
    // Under its heading and beside its kind, "uses secret" would say nothing.
    const linkRow = (end: PageObject, { type, field }: Link): Node =>
      objectRow(view, end, type.startsWith('USES_') ? undefined : wordsFor(type), field);
    return [
      h('p', { className: `kind ${roleOf(object)}` }, object.kind),
      h('h2', {}, object.name),
      this.#actions(object),
      factsOf(object),
      ...(blast ? this.#affected(blast) : []),
      ...this.#findings(model.findingsOf(object)),
      ...(object.change?.lines.length ? [h('h3', {}, 'Field changes'), changeLines(object.change)] : []),
      ...this.#traffic(object),
      ...this.#list('Uses', model.outgoing(object), (link) => linkRow(link.to, link)),
      ...this.#list('Used by', model.incoming(object), (link) => linkRow(link.from, link)),
      ...this.#objects('In the same box', alike),
      ...this.#list('Labels', Object.entries(object.labels ?? {}), (label) => h('code', {}, label.join('='))),
    ];
  }

  #traffic(object: PageObject): Node[] {
    const view = this.#view;
    const { inbound = [], outbound = [], policies = [] } = view.model.trafficOf(object) ?? {};
    return [
      ...this.#list('Traffic in', inbound, (path) => pathRow(view, path)),
      ...this.#list('Traffic out', outbound, (path) => pathRow(view, path)),
      ...this.#list('NetworkPolicies', policies, (effect) => policyRow(view, effect)),
    ];
  }

  #actions(object: PageObject): Node {
    const view = this.#view;
    const { place, root, blast } = view;
    const toggle = action(blast ? 'Hide blast radius' : 'Blast radius', {
      ...place,
      blast: blast ? undefined : 'on',
    });
    return h(
      'p',
      { className: 'actions' },
      // With an id, it keeps the focus although its text and address change.
      Object.assign(toggle, { id: 'blast' }),
      object !== root && action('Open', { ...view.placeAbout(object), blast: place.blast }),
      action('Close', view.placeWith()),
    );
  }

  #affected(blast: Blast): Node[] {
    const hits = [...blast].slice(1);
    if (hits.length === 0) return [hint('Nothing depends on it.')];
    return this.#list('Affected', hits, ([object, { depth }]) => {
      return objectRow(this.#view, object, counted(depth, 'step'));
    });
  }

  #findings(findings: readonly PageFinding[]): Node[] {
    return this.#list('Findings', findings, (finding) => findingRow(this.#view, finding));
  }

  #objects(heading: string, objects: readonly PageObject[]): Node[] {
    return this.#list(heading, objects, (object) => objectRow(this.#view, object));
  }

  #list<T>(heading: string, items: readonly T[], row: (item: T) => Node): Node[] {
    if (items.length === 0) return [];
    const length = this.#listLengths.get(heading) ?? ROWS_AT_A_TIME;
    const extend = (): void => {
      this.#listLengths.set(heading, length + ROWS_AT_A_TIME);
      this.#redraw();
    };
    const rows = items.slice(0, length).map((item) => h('li', {}, row(item)));
    const more = h('button', { id: `more ${heading}`, onclick: extend }, 'Show more');
    return [
      h('h3', {}, `${heading} `, h('small', {}, items.length.toLocaleString('en'))),
      h('ul', { ariaLabel: heading }, ...rows),
      ...(items.length > length ? [more] : []),
    ];
  }
}

function action(text: string, place: Place): HTMLElement {
  return h('a', { className: 'action', href: hrefOf(place) }, text);
}

function hint(text: string): Node {
  return h('p', { className: 'hint' }, text);
}
