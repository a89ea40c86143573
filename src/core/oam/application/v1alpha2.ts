import { type Problem, throwIfErrors } from '../../objects/errors.js';
import type { KubeObject } from '../../objects/object.js';
import type { Origin } from '../../objects/origin.js';
import { type Application, type Component, OAM_GROUP } from './model.js';
import { metadataOf, withoutEmpty } from './write.js';

export const V1ALPHA2 = `${OAM_GROUP}/v1alpha2`;
const HEALTH_SCOPES = `healthscopes.${OAM_GROUP}`;

/** The Application as KubeVela 0.3 wrote it, then its HealthScope. */
export function toV1alpha2(application: Application): KubeObject[] {
  throwIfErrors(beyondV1alpha2(application));
  const components = application.components.map((component) => ({
    name: component.name,
    type: component.type,
    settings: component.properties,
    ...withoutEmpty({ traits: component.traits.map(({ type, properties }) => ({ name: type, properties })) }),
    scopes: scopesOf(component, application),
  }));
  const metadata = metadataOf(application);
  return [
    { apiVersion: V1ALPHA2, kind: 'Application', metadata, spec: { components }, status: {} },
    ...defaultHealthScope(application),
  ];
}

export function scopesOf(component: Component, application: Application): Readonly<Record<string, string>> {
  return component.scopes ?? { [HEALTH_SCOPES]: `${application.name}-default-health` };
}

/** The scope of the components that name none, if there are any. */
export function defaultHealthScope({ name, namespace, components }: Application): KubeObject[] {
  if (components.every(({ scopes }) => scopes)) return [];
  const metadata = { name: `${name}-default-health`, namespace };
  return [{ apiVersion: V1ALPHA2, kind: 'HealthScope', metadata, spec: { workloadRefs: [] } }];
}

/**
 * v1alpha2 lacks some fields. Dropping one is an error if it changes the objects, and a warning if it only orders
 * them.
 */
export function beyondV1alpha2({ components, policies, workflow, locate }: Application): Problem[] {
  function unsupported(severity: Problem['severity'], message: string, at: Origin): Problem {
    return { severity, code: 'oam/not-in-v1alpha2', message, at, next: 'Use v1beta1.' };
  }
  const problems = policies.map((policy) =>
    unsupported('error', 'v1alpha2 has no policies.', policy.locate()),
  );
  if (!workflow.isImplied) {
    problems.push(unsupported('error', 'v1alpha2 has no workflow.', locate(['spec', 'workflow'])));
  }
  for (const input of components.flatMap(({ inputs }) => inputs)) {
    problems.push(unsupported('error', 'v1alpha2 has no inputs.', input.locate()));
  }
  for (const component of components.filter(({ dependsOn }) => dependsOn.length > 0)) {
    const message = 'v1alpha2 has no dependsOn, so it is left out.';
    problems.push(unsupported('warning', message, component.locate(['dependsOn'])));
  }
  return problems;
}
