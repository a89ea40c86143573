import type { Finding } from '../checks/types.js';
import type { FieldChange } from '../diff/fields.js';
import type { ObjectChange } from '../diff/objects.js';
import type { Graph } from '../graph/store/graph.js';
import { isWithin, parseKubePath } from '../objects/field-path.js';
import { stringifyJson } from '../objects/json.js';
import { originOf } from '../objects/object.js';
import type { FieldPath } from '../objects/origin.js';
import type { Comparison, NewFinding } from './types.js';

/** Moves each finding to the line that caused it, where that line is in another object. */
export function atCauses(findings: readonly Finding[], { before, changes }: Comparison): NewFinding[] {
  const changeOf = new Map(changes.map((change) => [change.formerId ?? change.id, change]));
  for (const change of changes) changeOf.set(change.id, change);
  return findings.map((finding): NewFinding => {
    const own = changeOf.get(finding.holder);
    const field = parseKubePath(finding.field);
    const isEdited =
      own?.action === 'create' ||
      own?.fields.some((each) => overlaps(each, field) && !isRename(each, changeOf.get(finding.target)));
    if (isEdited) return finding;

    const cause = formerTargets(before, finding).flatMap((id) => changeOf.get(id) ?? [])[0];
    if (!cause) return finding;
    const blamed = { ...finding, cause: { id: cause.id, action: cause.action } };
    if (!cause.after) return blamed;
    return { ...blamed, at: originOf(cause.after, likeliestField(cause, finding)), referrerAt: finding.at };
  });
}

function overlaps({ path }: FieldChange, field: FieldPath): boolean {
  const changed = parseKubePath(path);
  return isWithin(changed, field) || isWithin(field, changed);
}

/** A reference that only follows the new hash of its target was not edited by anyone. */
function isRename({ after }: FieldChange, target: ObjectChange | undefined): boolean {
  return target?.formerId !== undefined && after === target.after?.object.metadata.name;
}

/** The finding's target, and whatever its field led to at the base, such as the matches of a selector. */
function formerTargets(before: Graph, { holder, target, field }: Finding): string[] {
  const path = parseKubePath(field);
  const edges = before
    .outgoing(holder)
    .filter((edge) => isWithin(path, edge.field) || isWithin(edge.field, path));
  return [target, ...edges.map(({ to }) => to)].filter((id) => id !== holder);
}

function likeliestField({ fields }: ObjectChange, { part }: Finding): FieldPath {
  const mentionsPart = ({ path, keyedPath, before }: FieldChange): boolean =>
    part !== undefined && stringifyJson([keyedPath ?? path, before]).includes(part);
  const isPodLabel = ({ path }: FieldChange): boolean => path.includes('template.metadata.labels');
  const field = fields.find(mentionsPart) ?? fields.find(isPodLabel) ?? fields[0];
  const path = parseKubePath(field?.path ?? '');
  if (field?.after !== undefined) return path;
  // A removed key has no line. One that was added beside it is probably its new name.
  const parent = path.slice(0, -1);
  const added = fields.find(
    (each) => each.before === undefined && isWithin(parseKubePath(each.path), parent),
  );
  return added ? parseKubePath(added.path) : parent;
}
