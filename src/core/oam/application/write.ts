import type { DataMap } from '../../objects/data.js';
import type { KubeObject, ObjectMetadata } from '../../objects/object.js';
import { type Application, type Component, OAM_GROUP, type Usage, type WorkflowStep } from './model.js';

/** The Application as a KubeVela controller takes it. */
export function toV1beta1(application: Application): KubeObject {
  const { components, policies, workflow } = application;
  const mode = { steps: workflow.mode, subSteps: workflow.subStepMode };
  return {
    apiVersion: `${OAM_GROUP}/v1beta1`,
    kind: 'Application',
    metadata: metadataOf(application),
    spec: {
      components: components.map(componentSpec),
      ...withoutEmpty({
        policies: policies.map((policy) => ({ name: policy.name, ...usageSpec(policy) })),
        workflow: workflow.isImplied ? undefined : { mode, steps: workflow.steps.map(stepSpec) },
      }),
    },
  };
}

export function componentSpec(component: Component): DataMap {
  const { name, traits, scopes } = component;
  const optional = withoutEmpty({ traits: traits.map(usageSpec), ...linksSpec(component), scopes });
  return { name, ...usageSpec(component), ...optional };
}

function stepSpec(step: WorkflowStep): DataMap {
  const { name, timeout, mode, subSteps } = step;
  const optional = { if: step.if, timeout, ...linksSpec(step), mode, subSteps: subSteps.map(stepSpec) };
  return { name, ...usageSpec(step), ...withoutEmpty(optional) };
}

function usageSpec({ type, properties }: Usage): DataMap {
  return { type, ...withoutEmpty({ properties }) };
}

function linksSpec({ dependsOn, inputs, outputs }: Component | WorkflowStep): DataMap {
  return {
    dependsOn,
    inputs: inputs.map(({ from, parameterKey }) => withoutEmpty({ from, parameterKey })),
    outputs: outputs.map(({ name, valueFrom }) => ({ name, valueFrom })),
  };
}

export function metadataOf(application: Application): ObjectMetadata {
  const { name, namespace, labels, annotations, finalizers } = application;
  return { name, namespace, ...withoutEmpty({ labels, annotations, finalizers }) };
}

export function withoutEmpty(fields: DataMap): DataMap {
  const isEmpty = (value: unknown): boolean =>
    value === undefined || (typeof value === 'object' && Object.keys(value ?? {}).length === 0);
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => !isEmpty(value)));
}
