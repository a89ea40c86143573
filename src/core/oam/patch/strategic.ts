import { isDeepStrictEqual } from 'node:util';
import type { CueValue } from '../../cue/types.js';
import { groupBy } from '../../objects/collections.js';
import { valueAt } from '../../objects/data.js';
import { stringifyJson } from '../../objects/json.js';
import type { FieldPath } from '../../objects/origin.js';
import { tagOf } from '../definitions/tags.js';
import {
  asList,
  asStruct,
  type Draft,
  dataOf,
  draftOf,
  type Explain,
  type ListDraft,
  type StructDraft,
} from './draft.js';

/** A place where a patch disagrees with what is already there. */
export interface Conflict {
  path: FieldPath;
  existing: Draft;
  patched: Draft;
}

interface Position {
  path: FieldPath;
  /** The `patchKey` of the nearest tagged field above. */
  key?: string;
  conflicts: Conflict[];
  explain: Explain;
}

/** KubeVela's strategic merge: CUE unification, with lists opened and rearranged by the patch's tags. */
export function mergeStrategically(
  base: Draft,
  patch: Draft,
  explain: Explain,
): { merged: Draft; conflicts: Conflict[] } {
  const conflicts: Conflict[] = [];
  const key = tagOf(patch.source, 'patchKey');
  return { merged: merge(base, patch, { path: [], key, conflicts, explain }), conflicts };
}

function below(position: Position, step: string | number): Position {
  return { ...position, path: [...position.path, step] };
}

function merge(base: Draft, patch: Draft, position: Position): Draft {
  const [baseStruct, patchStruct] = [asStruct(base), asStruct(patch)];
  if (baseStruct && patchStruct) return mergeStructs(baseStruct, patchStruct, position);
  const [baseList, patchList] = [asList(base), asList(patch)];
  if (baseList && patchList) return mergeLists(baseList, patchList, position);
  return unify(base, patch, position);
}

function mergeStructs(base: StructDraft, patch: StructDraft, position: Position): Draft {
  const fields = new Map(base.fields);
  for (const [name, patched] of patch.fields) {
    const existing = fields.get(name);
    fields.set(name, existing ? mergeField(existing, patched, below(position, name)) : patched);
  }
  if (patch.source?.patterns().length) {
    for (const [name, existing] of base.fields) {
      const addition = patch.fields.has(name) ? undefined : additionOf(patch.source, position, name);
      if (addition) fields.set(name, merge(existing, addition, below(position, name)));
    }
  }
  return { kind: 'struct', fields, undecided: [...base.undecided, ...patch.undecided] };
}

function mergeField(base: Draft, patch: Draft, inherited: Position): Draft {
  const strategy = tagOf(patch.source, 'patchStrategy');
  const replaces = patch.source?.kind === 'list' ? strategy === 'replace' : strategy === 'retainKeys';
  if (replaces) return patch;
  return merge(base, patch, { ...inherited, key: tagOf(patch.source, 'patchKey') ?? inherited.key });
}

function mergeLists(base: ListDraft, patch: ListDraft, position: Position): Draft {
  const isKeyed = patch.items.some((item) => keyOf(item, position.key) !== undefined);
  if (isKeyed) return { kind: 'list', items: mergeByKey(base, patch, position), openLists: base.openLists };
  const addsNothing = position.key !== undefined && patch.items.length === 0;
  // A patch replaces a default list as a whole.
  if (!addsNothing && (base.source?.hasDefault || patch.source?.hasDefault))
    return unify(base, patch, position);

  const keepsRest = patch.openLists.length > 0 || addsNothing;
  if (patch.items.length < base.items.length && !keepsRest) return conflict(base, patch, position);
  const items = base.items.map((existing, index) => {
    const patched = patch.items[index];
    const at = below(position, index);
    return patched ? merge(existing, patched, at) : constrain(existing, patch.openLists, at);
  });
  for (const added of patch.items.slice(items.length)) {
    items.push(constrain(added, base.openLists, below(position, items.length)));
  }
  return { kind: 'list', items, openLists: [...base.openLists, ...patch.openLists] };
}

/** Items are paired in order, so a key that repeats, as for a volume mounted twice, loses no item. */
function mergeByKey(base: ListDraft, patch: ListDraft, position: Position): Draft[] {
  const replacesItems = tagOf(patch.source, 'patchStrategy') === 'retainKeys';
  const unpaired = groupBy(base.items.entries(), ([, item]) => keyOf(item, position.key));
  unpaired.delete(undefined);
  const items = [...base.items];
  for (const patched of patch.items) {
    const partner = unpaired.get(keyOf(patched, position.key))?.shift();
    const [index, existing] = partner ?? [items.length];
    const at = below(position, index);
    if (existing && !replacesItems) items[index] = merge(existing, patched, at);
    else items[index] = constrain(patched, base.openLists, at);
  }
  return items;
}

/** `key` is a path, or several with commas between. It is read from data, so defaults are resolved. */
function keyOf(item: Draft, key: string | undefined): string | undefined {
  if (key === undefined) return undefined;
  const data = dataOf(item);
  for (const path of key.split(',')) {
    const value = valueAt(data, path.trim().split('.'));
    if (value !== undefined) return stringifyJson([path, value]);
  }
  return undefined;
}

function constrain(item: Draft, openLists: readonly CueValue[], position: Position): Draft {
  return openLists.reduce((constrained, list) => {
    const addition = additionOf(list, position);
    return addition ? merge(constrained, addition, position) : constrained;
  }, item);
}

/** What `[...T]` or `[pattern]: T` adds to a member. A `T` that is not concrete is only a parameter's schema. */
function additionOf(container: CueValue, { explain }: Position, name?: string): Draft | undefined {
  const constraint = container.constraintFor(name);
  const draft = constraint?.kind === 'struct' ? draftOf(constraint, explain) : undefined;
  return draft?.kind === 'concrete' ? draft : undefined;
}

function unify(base: Draft, patch: Draft, position: Position): Draft {
  const [openBase, openPatch] = [openValueOf(base), openValueOf(patch)];
  const unified = openBase ? openBase.unify(openPatch ?? dataOf(patch)) : openPatch?.unify(dataOf(base));
  if (!unified)
    return isDeepStrictEqual(dataOf(base), dataOf(patch)) ? base : conflict(base, patch, position);
  if (unified.conflicts().length > 0) return conflict(base, patch, position);
  // A reference that fails is reported for the template that contains it.
  const owner = [base, patch].find((draft) => draft.kind === 'gap');
  return draftOf(unified, owner?.explain ?? position.explain);
}

/** The CUE value of a draft that could still become something else. */
function openValueOf(draft: Draft): CueValue | undefined {
  return draft.kind === 'gap' || draft.source?.hasDefault ? draft.source : undefined;
}

function conflict(existing: Draft, patched: Draft, { path, conflicts }: Position): Draft {
  conflicts.push({ path, existing, patched });
  return existing;
}
