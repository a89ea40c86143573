import type { FollowStatus, StaleCluster } from '../../../core/inspect/follow.js';
import type { Problem } from '../../../core/objects/errors.js';
import { describeOrigin } from '../../../core/objects/origin.js';
import { faint, type Line, paragraph } from '../line.js';
import { SEVERITY_SIGNS } from './labels.js';
import { fixedRows, type Row, type View } from './view.js';

const BANNER_TEXT_ROWS = 2;
const INDENT = faint('  ');

export function problemRow({ severity, message, at, next }: Problem): Row {
  return {
    locate: () => at,
    draw: (width) => [
      ...paragraph(SEVERITY_SIGNS[severity], { text: message }, width),
      ...(at ? paragraph(INDENT, { text: describeOrigin(at), tone: 'name' }, width) : []),
      ...(next ? paragraph(INDENT, faint(`Next: ${next}`), width) : []),
    ],
  };
}

/** Every reason why the graph may be old or incomplete. */
export function noticesView({ problems, stale, warnings }: FollowStatus): View {
  const notices = [...problems, ...stale.map(staleProblem), ...warnings];
  return {
    title: 'Notices',
    empty: 'The graph is up to date, and everything was read.',
    ...fixedRows(notices.map((notice, index) => ({ ...problemRow(notice), key: String(index) }))),
  };
}

/** The most pressing notice, which stays above the panes for as long as it holds. */
export function bannerOf({ problems, stale, staleSince }: FollowStatus, width: number): Line[] {
  const problem = problems.find(({ severity }) => severity === 'error') ?? stale.map(staleProblem)[0];
  if (!problem) return [];
  const { severity, message, at } = problem;
  const text = at ? `${describeOrigin(at)}: ${message}` : message;
  const sign = { ...SEVERITY_SIGNS[severity], text: ` ${SEVERITY_SIGNS[severity].text}` };
  return [
    ...paragraph(sign, { text, tone: severity }, width).slice(0, BANNER_TEXT_ROWS),
    [
      faint(
        `   This is the last good graph${staleSince ? `, stale since ${clockTime(staleSince)}` : ''}. Press ! for details.`,
      ),
    ],
  ];
}

function clockTime(time: Date): string {
  return time.toTimeString().slice(0, 8);
}

function staleProblem({ cluster, since, message }: StaleCluster): Problem {
  return {
    severity: 'warning',
    code: 'follow/stale',
    message: `${cluster} is stale since ${clockTime(since)}. ${message}`,
    next: 'Keelson keeps trying, and catches up once the cluster answers.',
  };
}
