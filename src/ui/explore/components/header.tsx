import type { ReactElement } from 'react';
import { count } from '../../text.js';
import { faint, fit, GAP, type Line, paint, type Span, widthOf } from '../line.js';
import type { Screen, State } from '../state/state.js';
import { titleOf } from '../views/labels.js';
import { Lines } from './lines.js';

const CRUMBS = {
  tree: 'Objects',
  impact: 'Blast radius',
  traffic: 'Traffic',
  environments: 'Environments',
  yaml: 'YAML',
  findings: 'Findings',
  unused: 'Unused',
  cycles: 'Cycles',
  types: 'Edge types',
  notices: 'Notices',
  help: 'Keys',
};
const SEPARATOR = faint(' › ');

/** The breadcrumbs, how the graph stands, and under them any banner. */
export function Header({ state, banner }: { state: State; banner: readonly Line[] }): ReactElement {
  const { columns } = state.size;
  const badges = badgesOf(state).flatMap((badge) => [faint('  '), badge]);
  const room = columns - widthOf(badges) - 3;
  const line = [faint(' '), ...fit(breadcrumbs(state, room), room), GAP, ...badges, faint(' ')];
  return <Lines lines={[line, ...banner].map((each) => paint(each, columns))} />;
}

/** As many of the latest as there is room for. */
function breadcrumbs({ trail, page }: State, room: number): Line {
  const elided = [faint('…'), SEPARATOR];
  let line: Line = [{ text: crumbOf(page.screen), tone: 'strong', cut: 'middle' }];
  for (const [index, { screen }] of [...trail.entries()].reverse()) {
    const longer = [{ text: crumbOf(screen) }, SEPARATOR, ...line];
    if (widthOf(index === 0 ? longer : [...elided, ...longer]) > room) return [...elided, ...line];
    line = longer;
  }
  return line;
}

function crumbOf(screen: Screen): string {
  if (screen.name === 'object') return titleOf(screen.id);
  return screen.name === 'search' ? `/${screen.query}` : CRUMBS[screen.name];
}

function badgesOf({ catalog, status, hiddenTypes, environments }: State): Span[] {
  const { errors, findings, isLive } = catalog;
  const badges: Span[] = environments ? [{ text: environments.current, tone: 'name' }] : [];
  if (hiddenTypes.size > 0)
    badges.push({ text: `${count(hiddenTypes.size, 'type')} hidden`, tone: 'changed' });
  if (status.warnings.length > 0) badges.push(faint(`${count(status.warnings.length, 'notice')} (!)`));
  if (errors > 0) badges.push({ text: `✗ ${count(errors, 'error')}`, tone: 'error' });
  else if (findings.length > 0)
    badges.push({ text: `! ${count(findings.length, 'warning')}`, tone: 'warning' });
  else badges.push({ text: '✓ no errors', tone: 'success' });
  if (status.staleSince) badges.push({ text: 'STALE', tone: 'warning' });
  else if (isLive) badges.push({ text: 'live', tone: 'success' });
  return badges;
}
