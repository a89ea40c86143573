import { type Problem, throwIfErrors } from '../../objects/errors.js';
import type { KubeObject } from '../../objects/object.js';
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

/** Errors for what would change the app's objects by being left out, and warnings for what only orders them. */
export function beyondV1alpha2({ components, policies, workflow, locate }: Application): Problem[] {
  const refused = [
    ...policies.map((policy) => ({ what: 'policies', at: policy.locate() })),
    ...(workflow.isImplied ? [] : [{ what: 'workflow', at: locate(['spec', 'workflow']) }]),
    ...components.flatMap(({ inputs }) => inputs.map((input) => ({ what: 'inputs', at: input.locate() }))),
  ];
  const dropped = components.filter(({ dependsOn }) => dependsOn.length > 0);
  const common = { code: 'oam/not-in-v1alpha2', next: 'Use v1beta1.' };
  return [
    ...refused.map(({ what, at }): Problem => {
      return { ...common, severity: 'error', message: `v1alpha2 has no ${what}.`, at };
    }),
    ...dropped.map((component): Problem => {
      const message = 'v1alpha2 has no dependsOn, so it is left out.';
      return { ...common, severity: 'warning', message, at: component.locate(['dependsOn']) };
    }),
  ];
}
