import { fillStepInputs } from '../oam/application/inputs.js';
import type { WorkflowStep } from '../oam/application/model.js';
import { evaluateCondition, evaluateExpression } from '../oam/expressions.js';
import type { DataMap } from '../objects/data.js';
import { type Problem, throwIfErrors, UserError, WorkError } from '../objects/errors.js';
import type { Resource } from '../objects/resource.js';
import { SecretValues } from '../objects/secret-values.js';
import type { Action, StepRun } from './action.js';
import type { Workflow } from './compile.js';
import type { StepStatus } from './condition.js';
import { contextOfRevision, contextOfStep } from './context.js';
import { keyOfResource } from './expected.js';
import { type ReadStep, takesInputs } from './read-step.js';
import type { Run } from './run.js';
import { awaitedBy, positionsOf, type Step, type StepRunner, type StepState } from './step.js';
import { readAction } from './steps/index.js';

/** How far a workflow has come. The ledger stores this, so a change here needs a new `LEDGER_FORMAT`. */
export interface SavedWorkflow {
  steps: [name: string, state: StepState][];
  outputs: [name: string, value: unknown][];
  /** The values of Secrets that are among the outputs. */
  secrets?: string[];
}

/** A step that waits for a person to let it go ahead. */
export interface PendingApproval {
  readonly description: string;
  readonly deadline?: number;
  approve(): void;
}

/** Unwinds a step that may not go ahead yet. Once it is approved, it starts again. */
class Suspension extends Error {}

/** One workflow in one run. It gives its steps their inputs, conditions, actions and outputs. */
export class WorkflowRun implements StepRunner {
  readonly workflow: Workflow;
  readonly #run: Run;
  /** By step name. */
  readonly #states: Map<string, StepState>;
  readonly #outputs: Map<string, unknown>;
  readonly #secrets: SecretValues;
  readonly #approved: Set<string>;
  readonly #pending = new Map<string, PendingApproval>();
  /** The names of the steps that another step waits for. */
  readonly #awaited: ReadonlySet<string | undefined>;

  /** Going on from `saved` approves the steps that were suspended in it. */
  constructor(workflow: Workflow, run: Run, saved: SavedWorkflow = { steps: [], outputs: [] }) {
    this.workflow = workflow;
    this.#run = run;
    this.#states = new Map(saved.steps);
    this.#outputs = new Map(saved.outputs);
    this.#secrets = new SecretValues(saved.secrets);
    this.#secrets.learnFrom(workflow.context.oamApp.application);
    this.#approved = new Set(saved.steps.map(([name]) => name));
    const awaited = [...positionsOf([workflow.root]).values()].flatMap(awaitedBy);
    this.#awaited = new Set(awaited.map(({ name }) => name));
  }

  get saved(): SavedWorkflow {
    const outputs = [...this.#outputs];
    return { steps: [...this.#states], outputs, secrets: this.#secrets.foundIn(outputs) };
  }

  /** The states of the steps that have started, by step id. */
  get states(): [string, StepState][] {
    return [...this.workflow.steps].flatMap(([id, { written }]): [string, StepState][] => {
      const state = this.#states.get(written.name);
      return state ? [[id, state]] : [];
    });
  }

  get pending(): PendingApproval[] {
    return [...this.#pending.values()];
  }

  /** The problems of the steps that have failed, with Secret values masked. */
  get problems(): Problem[] {
    return [...this.workflow.steps.values()].flatMap(({ written }) => {
      const problems = this.#states.get(written.name)?.problems ?? [];
      return problems.map((problem) => {
        const message = this.#secrets.mask(problem.message);
        if (this.#isImplied) return { ...problem, message };
        return {
          ...problem,
          message: `Step "${written.name}": ${message}`,
          at: problem.at ?? written.locate(),
        };
      });
    });
  }

  meetsCondition(step: Step): boolean {
    const { written } = this.#read(step);
    const inputs = written.inputs.filter(({ from }) => this.#outputs.has(from));
    const steps = Array.from(this.workflow.steps.values(), (other) => other.written);
    const scope = {
      ...this.#scopeOf(written),
      inputs: Object.fromEntries(inputs.map(({ from }) => [from, this.#outputs.get(from)])),
      status: Object.fromEntries(steps.map((other) => [other.name, this.#statusOf(other)])),
    };
    return evaluateCondition(written.if ?? '', scope, written.locate(['if']));
  }

  async perform(step: Step, deadline?: number): Promise<'succeeded' | 'suspended'> {
    const read = this.#read(step);
    const { name, subSteps } = read.written;
    this.#pending.delete(name);
    if (subSteps.length === 0 && deadline !== undefined && Date.now() >= deadline) {
      throw new WorkError('Its timeout has ended.', { code: 'up/timeout', next: 'Run `keelson up` again.' });
    }
    const { written, action } = this.#withInputs(read);
    try {
      const results = await action.perform(this.#stepRun(read, deadline));
      this.#setOutputs(written, results);
      return 'succeeded';
    } catch (error) {
      if (!(error instanceof Suspension)) throw error;
      const reason = this.#secrets.mask(error.message).replace(/\.$/, '');
      const description = reason ? `step "${name}": ${reason}` : `step "${name}"`;
      this.#pending.set(name, { description, deadline, approve: () => this.#approved.add(name) });
      return 'suspended';
    }
  }

  onChange(step: Step, state: StepState): void {
    this.#states.set(step.name, state);
    if (state.phase === 'failed') this.#setOutputsAfterFailure(this.#read(step));
    if (state.phase === 'held' || this.#isImplied) return;
    this.#run.note(`step     ${step.name}: ${state.phase}`);
  }

  get #isImplied(): boolean {
    return this.workflow.context.oamApp.application.workflow.isImplied;
  }

  #read({ id }: Step): ReadStep {
    return this.workflow.steps.get(id) as ReadStep;
  }

  #withInputs(read: ReadStep): { written: WorkflowStep; action: Action } {
    if (!takesInputs(read.written)) return read;
    const written = fillStepInputs(read.written, this.#outputs);
    const problems: Problem[] = [];
    const action = readAction(written, this.workflow.context, problems);
    throwIfErrors(problems);
    return { written, action };
  }

  #stepRun({ written, group }: ReadStep, deadline?: number): StepRun {
    const run = this.#run;
    // Rounded up to 100 ms, since messages show it.
    const waitLimitMs = (): number =>
      deadline === undefined ? run.timeoutMs : Math.max(0, Math.ceil((deadline - Date.now()) / 100) * 100);
    return {
      ...run,
      wait: run.wait || this.#awaited.has(written.name) || this.#awaited.has(group?.name),
      outputs: this.#outputs,
      deadline,
      waitLimitMs,
      note: (message) => run.note(this.#secrets.mask(message)),
      learnSecrets: (data) => this.#secrets.learnFrom(data),
      requireApproval: (reason) => {
        if (!run.isRepeat && !this.#approved.has(written.name)) throw new Suspension(reason);
      },
      apply: (batch) => run.apply({ ...batch, resources: this.#formsToApply(batch.resources) }),
      awaitHealth: async (resources) => {
        const live = await run.awaitHealth(this.#formsToApply(resources), waitLimitMs());
        this.#secrets.learnFrom(live);
        return live;
      },
    };
  }

  /** Repairing drift must not take an object back through the forms that earlier steps give it, such as a canary's. */
  #formsToApply(resources: readonly Resource[]): readonly Resource[] {
    if (!this.#run.isRepeat) return resources;
    return resources.map((resource) => this.workflow.finalForms.get(keyOfResource(resource)) ?? resource);
  }

  #setOutputs(step: WorkflowStep, results?: DataMap): void {
    for (const { name, valueFrom, locate } of step.outputs) {
      const scope = { ...this.#scopeOf(step), ...results };
      this.#outputs.set(name, evaluateExpression(valueFrom, scope, locate(['valueFrom'])));
    }
  }

  /** A step that handles the failure may read those outputs that did not need this one to succeed. */
  #setOutputsAfterFailure({ written }: ReadStep): void {
    for (const output of written.outputs) {
      try {
        this.#setOutputs({ ...written, outputs: [output] });
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
      }
    }
  }

  #scopeOf(step: WorkflowStep): DataMap {
    const { oamApp } = this.workflow.context;
    const context = { ...contextOfStep(step, oamApp), ...contextOfRevision(this.#run.revision, oamApp) };
    return { context, parameter: step.properties };
  }

  #statusOf(step: WorkflowStep): StepStatus {
    const phase = this.#states.get(step.name)?.phase ?? 'pending';
    const problems = [step, ...step.subSteps].flatMap(({ name }) => this.#states.get(name)?.problems ?? []);
    const timeout = problems.some(({ code }) => code === 'up/timeout');
    return {
      phase,
      reason: timeout ? 'Timeout' : '',
      message: problems[0]?.message ?? '',
      succeeded: phase === 'succeeded',
      failed: phase === 'failed',
      skipped: phase === 'skipped',
      timeout,
      failedAfterRetries: phase === 'failed' && !timeout,
      terminate: false,
    };
  }
}
