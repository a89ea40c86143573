import type { OamApp } from '../oam/app.js';
import type { Application, Component, WorkflowStep } from '../oam/application/model.js';
import { allSteps } from '../oam/application/workflow.js';
import { checkExpression } from '../oam/expressions.js';
import { withoutRepeats } from '../oam/render/application.js';
import { groupBy } from '../objects/collections.js';
import { append } from '../objects/data.js';
import type { Problem } from '../objects/errors.js';
import type { Resource } from '../objects/resource.js';
import type { WorkflowContext } from './action.js';
import type { KnownClusters } from './clusters.js';
import { type ExpectedResult, expectedResultOf } from './expected.js';
import { findDeadlock, needsFinder } from './needs.js';
import { readPolicies } from './policies/policies.js';
import { type ReadStep, readStep } from './read-step.js';
import type { Step } from './step.js';

/** An Application's workflow, checked and turned into steps that the executor can run. */
export interface Workflow extends ExpectedResult {
  readonly context: WorkflowContext;
  /** The group that holds all its steps. */
  readonly root: Step;
  /** What was read from each step, by the step's id, in the order they were written. */
  readonly steps: ReadonlyMap<string, ReadStep>;
  /** What the Application's custom policies render. No step applies these. */
  readonly policyResources: readonly Resource[];
}

/** Needs no cluster. The result can be run only if no error was added to `problems`. */
export function compileWorkflow(oamApp: OamApp, clusters: KnownClusters, problems: Problem[]): Workflow {
  const { application } = oamApp;
  const { components, policyObjects, warnings } = oamApp.render();
  const found: Problem[] = [];
  const policies = readPolicies(application.policies, found);
  const rendered = groupBy(components, ({ placement }) => placement.component);
  const context = { oamApp, policies, clusters, rendered };
  const { root, steps } = compileSteps(context, found);
  const expected = expectedResultOf([...steps.values()]);
  // A step that could not be read might have applied them.
  if (found.every(({ severity }) => severity === 'warning')) append(found, neverApplied(application, steps));
  const policyResources = policyObjects.map((source) => ({
    source,
    policy: policies.policyOf(source.object),
  }));

  // Rendering reads some of the same properties, and has reported its own warnings.
  const reported = new Set(warnings.map(({ message }) => message));
  append(
    problems,
    withoutRepeats(found).filter(({ message }) => !reported.has(message)),
  );
  return { ...expected, context, root, steps, policyResources };
}

function compileSteps(context: WorkflowContext, problems: Problem[]): Pick<Workflow, 'root' | 'steps'> {
  const { application } = context.oamApp;
  const workflow = withComponentsTogether(application);
  const written = allSteps(workflow);
  const read = new Map(written.map((step) => [step, readStep(step, written, context, problems)]));
  for (const { valueFrom, locate } of [...application.components, ...written].flatMap(
    ({ outputs }) => outputs,
  )) {
    problems.push(...checkExpression(valueFrom, () => locate(['valueFrom'])));
  }

  const rootId = `${application.namespace}/${application.name}`;
  const idOf = ({ name }: WorkflowStep): string => `${rootId}/${name}`;
  const componentsOf = (step: WorkflowStep): Component[] =>
    read.get(step)?.action.placements?.map(({ component }) => component) ?? [];
  const needsOf = needsFinder(written, componentsOf, problems);
  const compile = (step: WorkflowStep): Step => ({
    id: idOf(step),
    name: step.name,
    type: step.type,
    needs: needsOf(step).map(idOf),
    subSteps: step.subSteps.map(compile),
    isParallel: (step.mode ?? workflow.subStepMode) === 'DAG',
    if: step.if,
    timeoutMs: read.get(step)?.timeoutMs,
    effect: read.get(step)?.action.effect,
  });
  const root = {
    id: rootId,
    name: application.name,
    type: 'workflow',
    subSteps: workflow.steps.map(compile),
    isParallel: workflow.mode === 'DAG',
  };
  const steps = new Map(Array.from(read, ([step, result]) => [idOf(step), result]));
  problems.push(...findDeadlock(root, (id) => steps.get(id)?.written));
  return { root, steps };
}

function neverApplied({ components }: Application, steps: Workflow['steps']): Problem[] {
  const applied = new Set(
    [...steps.values()].flatMap(({ action: { placements = [], lateResources = [] } }) => [
      ...placements.map(({ component }) => component.name),
      ...lateResources.map(({ component }) => component),
    ]),
  );
  return components
    .filter(({ name }) => !applied.has(name))
    .map(({ name, locate }) => ({
      severity: 'warning',
      code: 'oam/never-applied',
      message: `No step or policy deploys component "${name}", so it has no objects.`,
      at: locate(),
      next: "Add a step that applies it, add it to a policy's selector, or remove it.",
    }));
}

/** One `deploy` does what the implied step for each component would, and lets the graph order their objects. */
function withComponentsTogether({ workflow }: Application): Application['workflow'] {
  const [first] = workflow.steps;
  if (!workflow.isImplied || first?.type !== 'apply-component') return workflow;
  return { ...workflow, steps: [{ ...first, name: 'deploy', type: 'deploy', properties: {} }] };
}
