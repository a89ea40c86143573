import type { CueFault, CueValue } from '../../cue/types.js';
import { isMap } from '../../objects/data.js';
import type { Problem } from '../../objects/errors.js';

/** Turns faults into problems that point at the component or trait whose template has them. */
export type Explain = (faults: readonly CueFault[]) => Problem[];

/**
 * An object that traits may still change. Beside its data it keeps the CUE values that the data came from,
 * since a patch may replace a default or fill in a gap, but must agree with a fixed value.
 * A draft is taken apart only along the paths that a patch touches, and is never mutated.
 */
export type Draft = Concrete | Gap | StructDraft | ListDraft;

/** Whole data, with defaults chosen. */
interface Concrete {
  readonly kind: 'concrete';
  readonly data: unknown;
  readonly source?: CueValue;
}

/** A value that is not concrete. It is an error unless a later patch fills it in. */
interface Gap {
  readonly kind: 'gap';
  readonly source: CueValue;
  readonly faults: readonly CueFault[];
  readonly explain: Explain;
}

export interface StructDraft {
  readonly kind: 'struct';
  readonly fields: ReadonlyMap<string, Draft>;
  /** Conditions and loops among its fields that could not be decided. */
  readonly undecided: readonly Gap[];
  readonly source?: CueValue;
}

export interface ListDraft {
  readonly kind: 'list';
  readonly items: readonly Draft[];
  /** The open lists, `[...T]`, whose `T` also holds for items that are added later. */
  readonly openLists: readonly CueValue[];
  readonly source?: CueValue;
}

export function draftOfData(data: unknown): Draft {
  return { kind: 'concrete', data };
}

export function draftOf(source: CueValue, explain: Explain): Draft {
  const exported = source.export();
  if (exported.ok) return { kind: 'concrete', data: exported.data, source };
  const gap: Gap = { kind: 'gap', source, faults: exported.faults, explain };
  const ownFaults = exported.faults.filter(({ path }) => path.length <= source.path.length);
  if (source.kind === 'list' && ownFaults.length === 0) {
    return listOf(
      source,
      source.items().map((item) => draftOf(item, explain)),
    );
  }
  if (source.kind !== 'struct') return gap;
  const fields = new Map(source.fields().map(({ name, value }) => [name, draftOf(value, explain)]));
  // A fault that no field accounts for, such as a missing required field, must not get lost.
  const faults = exported.faults.filter(({ path }) => !fields.has(String(path[source.path.length])));
  return { kind: 'struct', fields, undecided: faults.length > 0 ? [{ ...gap, faults }] : [], source };
}

function listOf(source: CueValue | undefined, items: readonly Draft[]): ListDraft {
  return { kind: 'list', items, openLists: source?.hasEllipsis ? [source] : [], source };
}

export function asStruct(draft: Draft): StructDraft | undefined {
  if (draft.kind === 'struct') return draft;
  if (draft.kind !== 'concrete' || !isMap(draft.data)) return undefined;
  const { source } = draft;
  const fields = new Map<string, Draft>();
  for (const [name, data] of Object.entries(draft.data)) {
    fields.set(name, { kind: 'concrete', data, source: source?.get(name) });
  }
  return { kind: 'struct', fields, undecided: [], source };
}

export function asList(draft: Draft): ListDraft | undefined {
  if (draft.kind === 'list') return draft;
  if (draft.kind !== 'concrete' || !Array.isArray(draft.data)) return undefined;
  const sources = draft.source?.items();
  const items = draft.data.map(
    (data, index): Draft => ({ kind: 'concrete', data, source: sources?.[index] }),
  );
  return listOf(draft.source, items);
}

/** Plain JSON, without the gaps. */
export function dataOf(draft: Draft): unknown {
  switch (draft.kind) {
    case 'concrete':
      return draft.data;
    case 'gap':
      return undefined;
    case 'list':
      return draft.items.map((item) => dataOf(item) ?? null);
    case 'struct': {
      const known = [...draft.fields].filter(([, field]) => field.kind !== 'gap');
      return Object.fromEntries(known.map(([name, field]) => [name, dataOf(field)]));
    }
  }
}

/** Reports the values of the draft that are still not concrete. */
export function gapProblems(draft: Draft): Problem[] {
  switch (draft.kind) {
    case 'concrete':
      return [];
    case 'gap':
      return draft.explain(draft.faults);
    case 'list':
      return draft.items.flatMap(gapProblems);
    case 'struct':
      return [...draft.undecided, ...draft.fields.values()].flatMap(gapProblems);
  }
}
