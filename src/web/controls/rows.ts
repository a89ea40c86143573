import { roleOf } from '../../core/graph/formats/roles.js';
import type { PageChange, PageObject } from '../../core/inspect/page-data.js';
import type { Box } from '../scene/scene.js';
import { stateOf } from '../state/model.js';
import { hrefOf } from '../state/place.js';
import type { View } from '../state/view.js';
import { joinNotes, namespaceLabel } from '../words.js';
import { h } from './dom.js';

export function objectRow(view: View, object: PageObject, remark?: string, field?: string): Node {
  const { model, place, root } = view;
  const isForeign = object.namespace !== '' && object.namespace !== (root ?? place).namespace;
  return h(
    'a',
    {
      href: hrefOf(view.placeOf(object)),
      className: model.severityOf(object) ?? object.change?.action ?? roleOf(object),
    },
    object.name,
    h('small', {}, joinNotes(object.kind, isForeign && `in ${object.namespace}`, stateOf(object), remark)),
    !!field && pathLine(field),
  );
}

export function boxRow(view: View, box: Box): Node {
  const [first] = box.members;
  const place = first && box.namespace === undefined ? view.placeOf(first) : view.placeInside(box);
  const className = box.severity ?? box.role;
  return h('a', { href: hrefOf(place), className }, box.title, h('small', {}, box.caption));
}

export function changeLines({ lines }: PageChange): Node {
  const looks: Record<string, string> = { '+': 'added', '-': 'removed' };
  const rows = lines.map(({ sign, text }) =>
    h('span', { className: looks[sign] ?? '' }, `${sign} ${text}\n`),
  );
  return h('pre', { ariaLabel: 'Field changes' }, ...rows);
}

export function factsOf({ namespace, apiVersion, at, absence, change, health, isUnused }: PageObject): Node {
  const facts = {
    State: absence ?? change?.action ?? (isUnused && 'unused'),
    Health: health && joinNotes(health.state, health.message),
    Namespace: namespaceLabel(namespace),
    API: apiVersion,
    From: at,
  };
  const known = Object.entries(facts).filter(([, value]) => value);
  return h('dl', {}, ...known.flatMap(([term, value]) => [h('dt', {}, term), h('dd', {}, value)]));
}

function pathLine(path: string): Node {
  return h('code', { className: 'path', title: path }, h('bdi', {}, path));
}
