import { ROLES, type Role, roleOf } from '../../core/graph/formats/roles.js';
import { hrefOf, type Place } from '../state/place.js';
import type { View } from '../state/view.js';
import { counted, namespaceLabel } from '../words.js';
import { h } from './dom.js';

const ROLE_NAMES: Readonly<Record<Role, string>> = {
  workload: 'Workloads',
  routing: 'Routing',
  config: 'Config',
  access: 'Access',
  other: 'Other',
};

/** A link to each level down to this one. */
export function crumbsOf({ model, place, root, selected }: View): Node[] {
  const kept: Place = { cluster: place.cluster, selected: selected?.id, blast: place.blast };
  const namespace = root?.namespace ?? place.namespace;
  const top = model.base === undefined ? 'All namespaces' : `Changes since ${model.base}`;
  const crumbs = [h('a', { href: hrefOf(kept) }, top)];
  if (namespace !== undefined)
    crumbs.push(h('a', { href: hrefOf({ ...kept, namespace }) }, namespaceLabel(namespace)));
  if (root) crumbs.push(h('a', { href: hrefOf(place) }, `${root.kind} ${root.name}`));
  crumbs.at(-1)?.setAttribute('aria-current', 'page');
  return crumbs;
}

/** The legend of the namespace level, which also says what is drawn. */
export function togglesOf({ own, hidden }: View, onChange: (hidden: Set<Role>) => void): Node[] {
  return ROLES.flatMap((role) => {
    const count = own.filter((object) => roleOf(object) === role).length;
    if (count === 0) return [];
    const others = [...hidden].filter((each) => each !== role);
    const input = h('input', {
      id: `show ${role}`,
      type: 'checkbox',
      defaultChecked: !hidden.has(role),
      onchange: () => onChange(new Set(input.checked ? others : [...others, role])),
    });
    return h(
      'label',
      { className: role },
      input,
      `${ROLE_NAMES[role]} `,
      h('small', {}, count.toLocaleString('en')),
    );
  });
}

/** The count of the whole graph's findings, which opens their list. */
export function findingsLinkOf(view: View): Node {
  const { findings, base } = view.model;
  const noun = base === undefined ? 'finding' : 'new finding';
  const href = hrefOf({ ...view.placeWith(), findings: 'on' });
  const text = findings.length === 0 ? `No ${noun}s` : counted(findings.length, noun);
  return h('a', { href, className: findings[0]?.severity ?? '' }, text);
}

/** Why the drawing has less than the reader may expect. */
export function shortfallOf({ place, root, scene }: View): string | undefined {
  if (place.root !== undefined && !root) return `There is no ${place.root} now.`;
  if (scene.boxes.length === 0) return 'There is nothing to draw here.';
  if (scene.undrawn.length === 0) return undefined;
  const undrawn = counted(scene.undrawn.length, 'more item');
  return `There is no room to draw ${undrawn}. The list and the search reach them all.`;
}
