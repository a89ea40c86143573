import { compareFindings } from '../checks/compare.js';
import type { Finding } from '../checks/types.js';
import { diffObjects, type ObjectChange, type ObjectSet } from '../diff/objects.js';
import { withNames } from '../graph/store/overlay.js';
import { parseKubePath } from '../objects/field-path.js';
import { originOf } from '../objects/object.js';
import { atCauses } from './causes.js';
import { findDangers } from './dangers/index.js';
import { Folding } from './folding.js';
import { findRestarts } from './restarts.js';
import type { Side } from './sides.js';
import type { Answers, Change } from './types.js';
import { notCheckedIn, withoutUnseen } from './unseen.js';

/** Says what breaks, what is dangerous, what restarts and what changes between two sides. */
export function compareSides(before: Side, after: Side, fold: readonly string[]): Answers {
  const changes = withoutUnseen(diffObjects(objectsOf(before), objectsOf(after)), before, after);
  const comparison = { before: before.graph, after: after.graph, changes };
  const { introduced, unchanged, fixed } = compareFindings(
    underNewIds(before.checked.findings, changes),
    after.checked.findings,
  );
  const restarts = findRestarts(comparison);
  const folding = new Folding(fold, changes);
  return {
    findings: atCauses(introduced, comparison),
    // A problem that disappears only because its object was deleted does not count as fixed.
    fixed: fixed.filter(({ holder }) => after.graph.node(holder)),
    oldFindings: unchanged.length,
    dangers: findDangers(comparison, restarts),
    restarts,
    changes: changes.map((change) => changeOf(change, folding)),
    notChecked: notCheckedIn(changes, before, after),
  };
}

function objectsOf({ graph, objects }: Side): ObjectSet {
  return new Map(withNames(objects).map((sourced) => [graph.nodeOf(sourced.object)?.id ?? '', sourced]));
}

/** An old problem of an object whose hash changed is still old. */
function underNewIds(findings: readonly Finding[], changes: readonly ObjectChange[]): Finding[] {
  const newIds = new Map(changes.map(({ id, formerId }) => [formerId, id]));
  const renamed = (id: string): string => newIds.get(id) ?? id;
  return findings.map((finding) => ({
    ...finding,
    holder: renamed(finding.holder),
    target: renamed(finding.target),
  }));
}

function changeOf(
  { id, formerId, action, before, after, fields: all }: ObjectChange,
  folding: Folding,
): Change {
  const sourced = after ?? before;
  const fields = all.filter((field) => !folding.isFolded(sourced?.object.kind ?? '', field));
  const firstField = action === 'update' ? parseKubePath(fields[0]?.path ?? '') : [];
  const at = sourced ? originOf(sourced, firstField) : {};
  return { id, formerId, action, at, fields, folded: all.length - fields.length };
}
