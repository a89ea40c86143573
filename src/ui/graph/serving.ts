import type { Following, FollowStatus } from '../../core/inspect/follow.js';
import { printNote } from '../output.js';
import { formatProblem } from '../problems.js';
import { printable } from '../text.js';
import { stderrTheme } from '../theme.js';

function warning(message: string): string {
  return formatProblem({ severity: 'warning', message }, stderrTheme);
}

function linesOf({ problems, warnings, stale }: FollowStatus): string[] {
  return [
    ...[...problems, ...warnings].map((problem) => formatProblem(problem, stderrTheme)),
    ...stale.map(({ cluster, message }) => warning(`Changes in "${cluster}" are going unseen. ${message}`)),
  ];
}

/** Logs each problem with the sources once, when it begins, and again when it is over. */
export function logFollowing(following: Following): void {
  let before: FollowStatus = { problems: [], warnings: [], stale: [] };
  function logChanges(): void {
    const now = following.status;
    const said = new Set(linesOf(before));
    for (const line of linesOf(now)) if (!said.has(line)) printNote(line);
    if (before.problems.length > 0 && now.problems.length === 0) printNote('The files load again.');
    for (const { cluster } of before.stale) {
      if (!now.stale.some((each) => each.cluster === cluster))
        printNote(`Following "${printable(cluster)}" again.`);
    }
    before = now;
  }
  logChanges();
  following.subscribe(logChanges);
}

export function logStoreFault(fault: string | undefined): void {
  printNote(fault === undefined ? 'The store has caught up.' : warning(`${fault} Unready until it is back.`));
}

export function logBug(error: unknown): void {
  printNote(
    `A request met a bug in Keelson. Please report it.\n${error instanceof Error ? error.stack : error}`,
  );
}
