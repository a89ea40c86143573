import { type DataMap, listAt, stringAt } from '../../objects/data.js';
import { LINK_KEYS, readLinks, readUsage } from './entries.js';
import type { Field } from './field.js';
import type { Component, Locate, Policy, Workflow, WorkflowStep } from './model.js';

const MODES = ['StepByStep', 'DAG'] as const;
const STEP_KEYS = ['name', 'type', 'properties', 'if', 'timeout', 'meta', ...LINK_KEYS];

/** Undefined when there are no steps. `findWorkflow` gives the Workflow object that a `ref` names. */
export function readWorkflow(
  field: Field,
  findWorkflow: (name: string) => Field | undefined,
): Workflow | undefined {
  field.withKeys(['steps', 'ref', 'mode']);
  const source = referredTo(field, findWorkflow) ?? field;
  const entries = source.get('steps').maps([...STEP_KEYS, 'subSteps', 'mode']);
  // A mode beside `ref` wins over that of the Workflow object.
  const mode = field.get('mode').isPresent ? field.get('mode') : source.get('mode');
  mode.withKeys(['steps', 'subSteps']);
  if (entries.length === 0) return undefined;
  return {
    steps: entries.map((entry, index) => readGroup(entry, `step-${index}`)),
    mode: mode.get('steps').oneOf(MODES) ?? 'StepByStep',
    subStepMode: mode.get('subSteps').oneOf(MODES) ?? 'DAG',
    isImplied: false,
  };
}

function referredTo(workflow: Field, findWorkflow: (name: string) => Field | undefined): Field | undefined {
  const ref = workflow.get('ref');
  const name = ref.text();
  if (!name) return undefined;
  if (workflow.get('steps').isPresent) ref.reject('cannot stand beside steps', 'Remove one of the two.');
  const found = findWorkflow(name);
  if (!found) {
    ref.reject(`names the Workflow "${name}", which is not among the sources`, 'Add its file with -f.');
  }
  return found;
}

function readGroup(entry: Field, defaultName: string): WorkflowStep {
  const subSteps = entry.get('subSteps').maps([...STEP_KEYS, 'subSteps']);
  for (const nested of subSteps.map((subStep) => subStep.get('subSteps'))) {
    if (nested.isPresent) nested.reject('is a group inside a group', 'Move these steps one level up.');
  }
  return {
    ...readStep(entry, defaultName),
    mode: entry.get('mode').oneOf(MODES),
    subSteps: subSteps.map((subStep, index) => readStep(subStep, `${defaultName}-${index}`)),
  };
}

function readStep(entry: Field, defaultName: string): WorkflowStep {
  const condition = entry.get('if');
  return {
    name: entry.get('name').text() || defaultName,
    ...readUsage(entry),
    ...readLinks(entry),
    if: typeof condition.value === 'boolean' ? String(condition.value) : condition.text(),
    timeout: entry.get('timeout').text(),
    subSteps: [],
  };
}

/** The steps that KubeVela runs for an Application that has none. */
export function impliedWorkflow(components: readonly Component[], policies: readonly Policy[]): Workflow {
  return { steps: impliedSteps(components, policies), mode: 'DAG', subStepMode: 'DAG', isImplied: true };
}

function impliedSteps(components: readonly Component[], policies: readonly Policy[]): WorkflowStep[] {
  const topologies = policies.filter(({ type }) => type === 'topology');
  const overrides = policies.filter(({ type }) => type === 'override');
  const overrideNames = overrides.map(({ name }) => name);
  if (topologies.length > 0) {
    return topologies.map(({ name, locate }) => {
      return step(`deploy-${name}`, 'deploy', { policies: [...overrideNames, name] }, locate);
    });
  }
  if (overrides[0]) return [step('deploy', 'deploy', { policies: overrideNames }, overrides[0].locate)];
  const bindings = policies.filter(({ type }) => type === 'env-binding');
  if (bindings.length > 0) return bindings.flatMap(stepsOfEnvs);
  return components.map(({ name, locate }) => step(name, 'apply-component', { component: name }, locate));
}

function stepsOfEnvs({ name: policy, properties, locateProperty }: Policy): WorkflowStep[] {
  return listAt(properties, ['envs']).map((entry, index) => {
    const env = stringAt(entry, ['name']) ?? '';
    return step(`deploy-${policy}-${env}`, 'deploy2env', { policy, env }, () =>
      locateProperty(['envs', index]),
    );
  });
}

function step(name: string, type: string, properties: DataMap, cause: Locate): WorkflowStep {
  const locate: Locate = () => cause();
  const links = { dependsOn: [], inputs: [], outputs: [] };
  return { name, type, properties, ...links, subSteps: [], locate, locateProperty: locate };
}

/** Every step in order, each group followed by its sub-steps. */
export function allSteps(workflow: Workflow): WorkflowStep[] {
  return workflow.steps.flatMap((group) => [group, ...group.subSteps]);
}
