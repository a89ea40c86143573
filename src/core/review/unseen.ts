import type { NotChecked } from '../checks/types.js';
import type { ObjectChange } from '../diff/objects.js';
import { parseId } from '../graph/ids.js';
import type { SourcedObject } from '../objects/object.js';
import { couldExplain, type Unseen } from '../objects/unseen.js';
import type { Side } from './sides.js';

/** The code of a part that was not rendered, and that the change may affect. */
export const NOT_COMPARED = 'review/not-compared';
const UNSEEN = 'source/unseen';

/** A chart that renders on only one side would otherwise look as if all its objects came or went. */
export function withoutUnseen(changes: readonly ObjectChange[], before: Side, after: Side): ObjectChange[] {
  const isUnseenBefore = unseenTest(before, after);
  const isUnseenAfter = unseenTest(after, before);
  return changes.filter(({ id, action, ...objects }) => {
    const sourced = objects.after ?? objects.before;
    if (action === 'update' || !sourced) return true;
    return !(action === 'create' ? isUnseenBefore : isUnseenAfter)(id, sourced);
  });
}

/** Tells whether an object that one side has may be in a part that only the other could not render. */
function unseenTest(lacking: Side, having: Side): (id: string, sourced: SourcedObject) => boolean {
  const parts = onlyIn(lacking, having);
  const owners = new Set(parts.flatMap(({ owner }) => (owner ? idIn(lacking, owner) : [])));
  const ownerless = parts.filter(({ owner }) => !owner);
  return (id, sourced) =>
    ownersOf(sourced, having).some((owner) => owners.has(owner)) ||
    ownerless.some((unseen) => couldExplain(unseen, parseId(id) ?? {}));
}

/** What was not checked, as far as it concerns a changed object or one that refers to it. */
export function notCheckedIn(changes: readonly ObjectChange[], before: Side, after: Side): NotChecked[] {
  const referrersOf = (id: string): string[] => after.graph.incoming(id).map(({ from }) => from);
  const concerned = new Set(changes.flatMap(({ id }) => [id, ...referrersOf(id)]));
  // A part that is named in another file than its owner is built from local files, which may have changed.
  const isAffected = ({ owner, at }: Unseen): boolean =>
    !owner || at.file !== owner.origin.file || concerned.has(idIn(after, owner));
  const newlyUnseen = new Set(onlyIn(after, before));
  const affected = after.unseen.filter((unseen) => isAffected(unseen) || newlyUnseen.has(unseen));
  const others = after.unseen.length - affected.length;
  const ofObjects = after.checked.notChecked.flatMap((entry) => {
    const objects = entry.objects.filter((id) => concerned.has(id));
    return objects.length > 0 ? [{ ...entry, objects, count: objects.length }] : [];
  });
  const ownerIn = (side: Side, { owner }: Unseen): string | undefined => owner && idIn(side, owner);
  const stillUnseen = new Set(after.unseen.flatMap((unseen) => ownerIn(after, unseen) ?? []));
  const atBase = onlyIn(before, after).filter((unseen) => !stillUnseen.has(ownerIn(before, unseen) ?? ''));
  const aboutOthers = `Of the Flux and Argo CD objects that did not change, ${others} could not be rendered.`;
  return [
    ...affected.map(({ message, at, next }) => entryOf(NOT_COMPARED, { message, at, next })),
    ...atBase.map(({ message }) => entryOf(NOT_COMPARED, { message: `At the base: ${message}` })),
    ...(others > 0 ? [entryOf(UNSEEN, { message: aboutOthers, count: others })] : []),
    ...ofObjects,
  ];
}

function entryOf(code: string, fields: Partial<NotChecked> & { message: string }): NotChecked {
  return { check: 'references', code, count: 1, objects: [], ...fields };
}

/** The parts that one side could not render, and that the other has rendered or does not have. */
function onlyIn(side: Side, other: Side): Unseen[] {
  const keyOf = (within: Side, { owner, at, namespace, names }: Unseen): string =>
    JSON.stringify([owner ? idIn(within, owner) : at.file, namespace, names]);
  const keys = new Set(other.unseen.map((unseen) => keyOf(other, unseen)));
  return side.unseen.filter((unseen) => !keys.has(keyOf(side, unseen)));
}

/** The ids of the Flux or Argo CD objects that lead to an object. */
function ownersOf({ appliedBy }: SourcedObject, side: Side): string[] {
  return appliedBy ? [idIn(side, appliedBy), ...ownersOf(appliedBy, side)] : [];
}

function idIn({ graph }: Side, { object }: SourcedObject): string {
  return graph.index.idOf(graph.addressOf(object));
}
