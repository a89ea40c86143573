import type { Finding } from '../../graph/check/check.js';
import type { Graph } from '../../graph/store/graph.js';
import type { Removal } from '../plan/types.js';
import type { Unforeseen } from '../release.js';

interface Circumstances {
  graph: Graph;
  removals: readonly Removal[];
  /** The ids of the objects that are to be deleted. */
  doomed: ReadonlySet<string>;
  unforeseen?: Unforeseen;
}

/** Of the references that a change breaks, those that matter, each worded for its cause. */
export function judgeBroken(
  findings: readonly Finding[],
  { graph, removals, doomed, unforeseen }: Circumstances,
): Finding[] {
  // What the app leaves behind is not expected to go on working.
  const retired = new Set(removals.map(({ live }) => live && graph.nodeOf(live)?.id));
  return findings
    .filter(({ holder }) => !retired.has(holder))
    .map((finding) => {
      if (doomed.has(finding.target)) return stillUsed(finding);
      const mayBeMended = finding.part === undefined && unforeseen?.mayCreate(finding.target);
      return mayBeMended ? leftToTheRun(finding) : finding;
    });
}

function stillUsed(finding: Finding): Finding {
  const field = finding.field && ` (${finding.field})`;
  const message = `${finding.target} would be deleted, but ${finding.holder} still uses it${field}.`;
  return { ...finding, message, next: `Keep it, or change ${finding.holder} first.` };
}

function leftToTheRun(finding: Finding): Finding {
  return {
    ...finding,
    severity: 'warning',
    next: 'This is fine if a component or step that takes inputs creates it.',
  };
}
