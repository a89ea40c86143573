import type { Finding } from '../../checks/types.js';
import type { Graph } from '../../graph/store/graph.js';
import type { LateResources } from '../../workflow/late-resources.js';
import { mayCreate } from '../../workflow/late-resources.js';
import type { Removal } from '../types.js';

interface Change {
  graph: Graph;
  removals: readonly Removal[];
  /** The ids of the objects that are to be deleted. */
  deletedIds: ReadonlySet<string>;
  lateResources?: readonly LateResources[];
}

/** Picks the broken references that matter, and words each message for what caused it. */
export function judgeBroken(
  findings: readonly Finding[],
  { graph, removals, deletedIds, lateResources }: Change,
): Finding[] {
  // What the app leaves behind is not expected to go on working.
  const retired = new Set(removals.map(({ live }) => live && graph.nodeOf(live)?.id));
  return findings
    .filter(({ holder }) => !retired.has(holder))
    .map((finding) => {
      if (deletedIds.has(finding.target)) return stillUsed(finding);
      const mayBeCreated = finding.part === undefined && mayCreate(lateResources ?? [], finding.target);
      return mayBeCreated ? asWarning(finding) : finding;
    });
}

function stillUsed(finding: Finding): Finding {
  const field = finding.field && ` (${finding.field})`;
  const message = `${finding.target} would be deleted, but ${finding.holder} still uses it${field}.`;
  return { ...finding, message, next: `Keep it, or change ${finding.holder} first.` };
}

function asWarning(finding: Finding): Finding {
  return {
    ...finding,
    severity: 'warning',
    next: 'This is fine if a component or step that takes inputs creates it.',
  };
}
