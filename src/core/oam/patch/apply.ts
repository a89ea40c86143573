import type { CueValue } from '../../cue/types.js';
import { isMap, listAt, stringAt } from '../../objects/data.js';
import type { Problem } from '../../objects/errors.js';
import { describePath } from '../../objects/origin.js';
import type { Usage } from '../application/model.js';
import { tagOf } from '../definitions/tags.js';
import { locateValue } from '../properties/locate.js';
import { showValue } from '../properties/wording.js';
import { type Draft, dataOf, draftOf, draftOfData, type Explain, gapProblems } from './draft.js';
import { applyJsonPatch, applyMergePatch } from './json.js';
import { type Conflict, mergeStrategically } from './strategic.js';

/** Whose patch it is. */
export interface Patcher {
  noun: 'Trait' | 'Step';
  usage: Usage;
  explain: Explain;
}

/** Applies a `patch`, or one of a trait's `patchOutputs`, in the way that its tags ask for. */
export function applyPatch(base: Draft, patch: CueValue, patcher: Patcher, problems: Problem[]): Draft {
  const { noun, usage, explain } = patcher;
  const changes = draftOf(patch, explain);
  const strategy = tagOf(patch, 'patchStrategy');
  if (strategy !== 'jsonMergePatch' && strategy !== 'jsonPatch') {
    const { merged, conflicts } = mergeStrategically(base, changes, explain);
    problems.push(...conflicts.map((conflict) => conflictProblem(conflict, patcher)));
    return merged;
  }

  const gaps = [...gapProblems(base), ...gapProblems(changes)];
  problems.push(...gaps);
  if (gaps.length > 0) return base;
  if (strategy === 'jsonMergePatch') return draftOfData(applyMergePatch(dataOf(base), dataOf(changes)));
  const operations = listAt(dataOf(changes), ['operations']);
  const result = applyJsonPatch(dataOf(base), operations);
  if ('data' in result) return draftOfData(result.data);
  const [op, from, path] = ['op', 'from', 'path'].map((field) => stringAt(operations, [result.index, field]));
  const operation = from === undefined ? `${op} ${path}` : `${op} ${from} to ${path}`;
  problems.push({
    severity: 'error',
    code: 'oam/patch-failed',
    message: `Operation ${result.index + 1} of ${noun.toLowerCase()} "${usage.type}" (${operation}) failed: ${result.reason}.`,
    at: usage.locateProperty(['operations', result.index]),
    next: 'Run `keelson synth --stdout` without this trait to see the object that it patches.',
  });
  return base;
}

function conflictProblem({ path, existing, patched }: Conflict, { noun, usage }: Patcher): Problem {
  const show = (draft: Draft): string =>
    draft.kind === 'gap' ? draft.source.describe() : showValue(dataOf(draft), path);
  const desired = dataOf(patched);
  const isScalar = !isMap(desired) && !Array.isArray(desired);
  return {
    severity: 'error',
    code: 'oam/patch-conflict',
    message: `${noun} "${usage.type}" sets ${describePath(path)} to ${show(patched)}, but it is already ${show(existing)}.`,
    at: (isScalar ? locateValue(usage, path, desired) : undefined) ?? usage.locate(),
    next: path.some((step) => typeof step === 'number')
      ? 'Set it in one place only. Items of one name are merged, so rename this one if it is meant to be new.'
      : 'Set it in one place only.',
  };
}
