import { listAt, stringAt } from '../../../objects/data.js';
import type { Problem } from '../../../objects/errors.js';
import { groupOf } from '../../../objects/object.js';
import type { Trait } from '../../application/model.js';
import type { Definition } from '../../definitions/definition.js';

/** A warning if the workload is not among the trait's `appliesToWorkloads`, which KubeVela never checks. */
export function checkApplicability(
  trait: Trait,
  definition: Definition,
  componentDefinition: Definition,
  workload: unknown,
): Problem[] {
  const allowed = listAt(definition.spec, ['appliesToWorkloads']).map(String);
  const names = namesOf(componentDefinition, workload);
  if (allowed.length === 0 || allowed.some((name) => names.includes(name.toLowerCase()))) return [];
  const kind = stringAt(workload, ['kind']);
  return [
    {
      severity: 'warning',
      code: 'oam/trait-not-applicable',
      message: `Trait "${trait.type}" is meant for ${allowed.join(', ')}, but this component is a ${kind}.`,
      at: trait.locate(),
      next: 'Remove the trait, or set the field with the json-merge-patch trait.',
    },
  ];
}

/** Every spelling under which a trait may list this workload. */
function namesOf(component: Definition, workload: unknown): string[] {
  const apiVersion = stringAt(workload, ['apiVersion']) ?? '';
  const group = groupOf(apiVersion);
  const kind = (stringAt(workload, ['kind']) ?? '').toLowerCase();
  const plural = `${kind.replace(/(?<![aeiou])y$/, 'ie').replace(/s$/, 'se')}s`;
  return [
    '*',
    'autodetects.core.oam.dev',
    `*.${group}`,
    group ? `${plural}.${group}` : plural,
    `${kind}.${group}`,
    `${apiVersion}.${kind}`,
    kind,
    component.name,
    stringAt(component.spec, ['workload', 'type']) ?? '',
  ];
}
