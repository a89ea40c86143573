import type { PageFinding, PageObject } from '../core/graph/formats/page-data.js';
import { roleOf, wordsFor } from '../core/graph/formats/roles.js';
import type { Blast } from './blast.js';
import { h } from './dom.js';
import type { Link } from './model.js';
import { hrefOf, namespaceLabel } from './place.js';
import { type Box, counted } from './scene.js';
import type { View } from './view.js';

const ROWS_AT_A_TIME = 100;

/** The side panel's contents. It also is the whole graph as text, for those who cannot use the drawing. */
export class Panel {
  readonly #view: View;
  readonly #rows: Map<string, number>;
  readonly #redraw: () => void;

  /** `rows` has the lengths to which the reader has extended the lists, by their headings. */
  constructor(view: View, rows: Map<string, number>, redraw: () => void) {
    this.#view = view;
    this.#rows = rows;
    this.#redraw = redraw;
  }

  matches(query: string): Node[] {
    const matches = this.#view.model.search(query);
    if (matches.length === 0) return [h('p', {}, 'No object has that in its id or labels.')];
    return this.#list('Matches', matches, (object) => this.#objectRow(object));
  }

  overview(): Node[] {
    const { model, place, scene, root } = this.#view;
    const findings = model.findings.filter(({ holder }) => {
      const object = model.object(holder);
      if (root) return object && this.#view.boxOf(object);
      return place.namespace === undefined || object?.namespace === place.namespace;
    });
    const boxes = [...scene.boxes, ...scene.undrawn];
    return [
      ...(findings.length === 0 ? [h('p', { className: 'fine' }, 'No broken references here.')] : []),
      ...this.#list('Findings', findings, (finding) => this.#findingRow(finding)),
      ...this.#list('In this view', boxes, (box) => this.#boxRow(box)),
    ];
  }

  details(object: PageObject): Node[] {
    const { model, blast, chosen } = this.#view;
    const alike =
      chosen?.namespace === undefined ? (chosen?.members.filter((each) => each !== object) ?? []) : [];
    const linkRow = (end: PageObject, { type, field }: Link): Node =>
      this.#objectRow(end, wordsFor(type), field);
    return [
      h('p', { className: `kind ${roleOf(object)}` }, object.kind),
      h('h2', {}, object.name),
      this.#actions(object),
      factsOf(object),
      ...this.#list('Findings', model.findingsOf(object), (finding) => findingText(finding)),
      ...(blast ? this.#affected(blast) : []),
      ...this.#list('Refers to', model.outgoing(object), (link) => linkRow(link.to, link)),
      ...this.#list('Referred to by', model.incoming(object), (link) => linkRow(link.from, link)),
      ...this.#list('Alike', alike, (each) => this.#objectRow(each)),
      ...this.#list('Labels', Object.entries(object.labels ?? {}), (label) => h('code', {}, label.join('='))),
    ];
  }

  #actions(object: PageObject): Node {
    const { place, root, blast } = this.#view;
    const toggled = hrefOf({ ...place, blast: blast ? undefined : 'on' });
    const opened = hrefOf({ ...this.#view.placeAbout(object), blast: place.blast });
    const closed = hrefOf({ ...place, selected: undefined, blast: undefined });
    return h(
      'p',
      { className: 'actions' },
      h(
        'a',
        { id: 'blast', className: 'action', href: toggled },
        blast ? 'Hide blast radius' : 'Blast radius',
      ),
      object !== root && h('a', { className: 'action', href: opened }, 'Open'),
      h('a', { className: 'action', href: closed }, 'Close'),
    );
  }

  #affected(blast: Blast): Node[] {
    const hits = [...blast].slice(1);
    if (hits.length === 0) return [h('p', { className: 'fine' }, 'Nothing depends on it.')];
    return this.#list('Affected', hits, ([object, { depth }]) => {
      return this.#objectRow(object, `${counted(depth, 'step')} away`);
    });
  }

  #list<T>(heading: string, items: readonly T[], row: (item: T) => Node): Node[] {
    if (items.length === 0) return [];
    const length = this.#rows.get(heading) ?? ROWS_AT_A_TIME;
    const extend = (): void => {
      this.#rows.set(heading, length + ROWS_AT_A_TIME);
      this.#redraw();
    };
    const rows = items.slice(0, length).map((item) => h('li', {}, row(item)));
    return [
      h('h3', {}, `${heading} `, h('small', {}, items.length.toLocaleString('en'))),
      h('ul', { ariaLabel: heading }, ...rows),
      ...(items.length > length
        ? [h('button', { id: `more ${heading}`, onclick: extend }, 'Show more')]
        : []),
    ];
  }

  #objectRow(object: PageObject, remark?: string, field?: string): Node {
    const { model, place, root } = this.#view;
    const isForeign = object.namespace !== '' && object.namespace !== (root ?? place).namespace;
    const notes = [object.kind, isForeign && `in ${object.namespace}`, object.absence?.note, remark];
    return h(
      'a',
      { href: hrefOf(this.#view.placeOf(object)), className: model.severityOf(object) ?? roleOf(object) },
      object.name,
      h('small', {}, notes.filter(Boolean).join(' · ')),
      !!field && h('code', {}, field),
    );
  }

  #boxRow(box: Box): Node {
    const [first] = box.members;
    const place =
      first && box.namespace === undefined ? this.#view.placeOf(first) : this.#view.placeInside(box);
    const className = box.severity ?? box.role;
    return h('a', { href: hrefOf(place), className }, box.title, h('small', {}, box.caption));
  }

  #findingRow(finding: PageFinding): Node {
    const holder = this.#view.model.object(finding.holder);
    return findingText(finding, holder && hrefOf(this.#view.placeOf(holder)));
  }
}

function findingText({ severity, message, at, next }: PageFinding, href?: string): Node {
  const row = href ? h('a', { href, className: severity }) : h('div', { className: severity });
  row.append(h('b', {}, `${severity}: `), message, h('small', {}, next), h('code', {}, at));
  return row;
}

function factsOf({ namespace, apiVersion, at, absence }: PageObject): Node {
  const facts = { State: absence?.note, Namespace: namespaceLabel(namespace), API: apiVersion, From: at };
  const known = Object.entries(facts).filter(([, value]) => value);
  return h('dl', {}, ...known.flatMap(([term, value]) => [h('dt', {}, term), h('dd', {}, value)]));
}
