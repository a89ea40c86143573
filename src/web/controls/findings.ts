import type { PageFinding } from '../../core/inspect/page-data.js';
import { hrefOf } from '../state/place.js';
import type { View } from '../state/view.js';
import { joinNotes } from '../words.js';
import { h } from './dom.js';

const FILTERS = ['severity', 'check'] as const;
type Filter = (typeof FILTERS)[number];

export function findingRow(
  view: View,
  { severity, check, code, holder, message, at, next }: PageFinding,
): Node {
  const object = view.model.object(holder);
  const href = object && hrefOf(view.placeOf(object));
  const text = h('p', {}, h('b', {}, `${severity}: `), message);
  return h(
    'div',
    { className: `card ${severity}` },
    href ? h('a', { href }, text) : text,
    h('small', {}, next),
    h('small', {}, joinNotes(check, code)),
    at !== '' && sourceLine(at),
  );
}

/** Whole, and outside any link, so that a click selects it. */
function sourceLine(at: string): Node {
  const text = h('code', { className: 'source' }, at);
  const copy = (): void => {
    getSelection()?.selectAllChildren(text);
    // `navigator.clipboard` is missing on a page that is served over plain HTTP.
    document.execCommand('copy');
  };
  return h(
    'p',
    { className: 'where' },
    text,
    h('button', { ariaLabel: `Copy ${at}`, title: 'Copy', onclick: copy }),
  );
}

/** The findings that pass the place's filters, apart from the one that is `ignored`. */
export function filteredFindings({ model, place }: View, ignored?: Filter): PageFinding[] {
  const active = FILTERS.filter((filter) => filter !== ignored && place[filter] !== undefined);
  return model.findings.filter((finding) => active.every((filter) => finding[filter] === place[filter]));
}

/** A row of links for each filter, with the number of findings that each would show. */
export function filterRows(view: View): Node[] {
  const { model, place } = view;
  return FILTERS.map((filter) => {
    const candidates = filteredFindings(view, filter);
    const values = [...new Set(model.findings.map((finding) => finding[filter]))].sort();
    const links = [undefined, ...values].map((value) => {
      const count = candidates.filter((finding) => value === undefined || finding[filter] === value).length;
      const href = hrefOf({ ...place, [filter]: value });
      const ariaCurrent = String(place[filter] === value);
      return h(
        'a',
        { className: 'action', href, ariaCurrent },
        `${value ?? 'all'} `,
        h('small', {}, `${count}`),
      );
    });
    return h('p', { className: 'actions', role: 'group', ariaLabel: `By ${filter}` }, ...links);
  });
}
