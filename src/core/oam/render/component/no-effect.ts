import type { Problem } from '../../../objects/errors.js';
import type { Instance } from './parts.js';
import type { Evaluated } from './template.js';

const TRAIT_RESULTS = ['patch', 'patchOutputs', 'outputs'];

/** Warns about what KubeVela silently ignores, such as objects under an undecided condition. */
export function noEffectWarnings({ value, explain }: Evaluated, { definition, usage }: Instance): Problem[] {
  const hasNoEffect = definition.kind === 'trait' && !TRAIT_RESULTS.some((name) => value.get(name));
  if (hasNoEffect && value.get('output')) {
    const message = `Trait "${usage.type}" has no effect, because only a component has an \`output\`.`;
    const next = 'In its definition, write `outputs: NAME:` instead.';
    return [{ severity: 'warning', code: 'oam/template', message, at: usage.locate(), next }];
  }
  const undecided = [value, value.get('outputs')].flatMap((struct) => struct?.undecided() ?? []);
  // Definitions loop over optional properties with no guard, and expect the loop to produce nothing.
  const unintended = undecided.filter(({ reason }) => hasNoEffect || reason === 'not-concrete');
  const lead = hasNoEffect ? 'This trait has no effect.' : 'A part of the template is left out.';
  return explain(unintended).map((problem) => {
    return { ...problem, severity: 'warning', message: `${lead} ${problem.message}` };
  });
}
