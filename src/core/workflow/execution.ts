import { fillStepInputs } from '../oam/application/inputs.js';
import type { WorkflowStep } from '../oam/application/model.js';
import { evaluateCondition, evaluateExpression } from '../oam/expressions.js';
import type { DataMap } from '../objects/data.js';
import { type Problem, throwIfErrors, UserError, WorkError } from '../objects/errors.js';
import { SecretValues } from '../objects/secret-values.js';
import type { Run } from '../plan/release.js';
import type { Action, StepRun } from './action.js';
import type { StepStatus } from './condition.js';
import { awaitedBy } from './order.js';
import { type Program, takesInputs } from './program.js';
import { runSteps, type StepExecutor, type StepState } from './scheduler.js';
import { readAction } from './steps/index.js';

/** How far a workflow has come, as the ledger keeps it while the run is suspended. */
export interface SavedExecution {
  steps: [name: string, state: StepState][];
  outputs: [name: string, value: unknown][];
  /** The values of Secrets that are among the outputs. */
  secrets?: string[];
}

export interface PendingApproval {
  readonly step: WorkflowStep;
  readonly message: string;
  readonly deadline?: number;
}

/** One workflow in one run: gives the scheduler's steps their inputs, conditions, actions and outputs. */
export class Execution implements StepExecutor {
  readonly #program: Program;
  readonly #run: Run;
  readonly #states: Map<string, StepState>;
  readonly #outputs: Map<string, unknown>;
  readonly #secrets: SecretValues;
  readonly #approved: Set<string>;
  readonly #pending = new Map<WorkflowStep, PendingApproval>();
  readonly #awaited: ReadonlySet<WorkflowStep | undefined>;

  /** Going on from `saved` approves the steps that were suspended in it. */
  constructor(program: Program, run: Run, saved: SavedExecution = { steps: [], outputs: [] }) {
    this.#program = program;
    this.#run = run;
    this.#states = new Map(saved.steps);
    this.#outputs = new Map(saved.outputs);
    this.#secrets = new SecretValues(saved.secrets);
    this.#secrets.learnFrom(program.context.oamApp.application);
    this.#approved = new Set(saved.steps.map(([name]) => name));
    this.#awaited = new Set([...program.order.values()].flatMap(awaitedBy));
  }

  get saved(): SavedExecution {
    const outputs = [...this.#outputs];
    return { steps: [...this.#states], outputs, secrets: this.#secrets.foundIn(outputs) };
  }

  /** Of the steps that have failed. */
  get problems(): Problem[] {
    return [...this.#program.order.keys()].flatMap((step) => {
      const problems = this.#states.get(step.name)?.problems ?? [];
      return problems.map((problem) => {
        const message = this.#secrets.mask(problem.message);
        if (this.#isImplied) return { ...problem, message };
        return { ...problem, message: `Step "${step.name}": ${message}`, at: problem.at ?? step.locate() };
      });
    });
  }

  /** Runs all that can run, and gives the steps that then wait for approval. */
  async advance(): Promise<PendingApproval[]> {
    this.#pending.clear();
    await runSteps(this.#program.order, this.#states, this, this.#run.session.signal);
    return [...this.#pending.values()];
  }

  approve(step: WorkflowStep): void {
    this.#approved.add(step.name);
  }

  timeoutMsOf(step: WorkflowStep): number | undefined {
    return this.#program.timeoutsMs.get(step);
  }

  meetsCondition(step: WorkflowStep): boolean {
    const inputs = step.inputs.filter(({ from }) => this.#outputs.has(from));
    const statuses = [...this.#program.order.keys()].map((other) => [other.name, this.#statusOf(other)]);
    const scope = {
      ...this.#scopeOf(step),
      inputs: Object.fromEntries(inputs.map(({ from }) => [from, this.#outputs.get(from)])),
      status: Object.fromEntries(statuses),
    };
    return evaluateCondition(step.if ?? '', scope, step.locate(['if']));
  }

  async perform(written: WorkflowStep, deadline?: number): Promise<'succeeded' | 'suspended'> {
    if (written.subSteps.length === 0 && deadline !== undefined && Date.now() >= deadline) {
      throw new WorkError('Its timeout has ended.', { code: 'up/timeout', next: 'Run `keelson up` again.' });
    }
    const { step, action } = this.#prepare(written);
    if (action.approval !== undefined && !this.#run.isRepeat && !this.#approved.has(step.name)) {
      this.#pending.set(written, { step: written, message: action.approval, deadline });
      return 'suspended';
    }
    const results = await action.perform(this.#stepRun(written, deadline));
    this.#secrets.learnFrom(results);
    this.#setOutputs(step, results);
    return 'succeeded';
  }

  onChange(step: WorkflowStep, { phase }: StepState): void {
    if (phase === 'failed') this.#setOutputsAfterFailure(step);
    if (phase === 'held' || this.#isImplied) return;
    this.#run.session.report({ type: 'note', message: `step     ${step.name}: ${phase}` });
  }

  get #isImplied(): boolean {
    return this.#program.context.oamApp.application.workflow.isImplied;
  }

  #prepare(written: WorkflowStep): { step: WorkflowStep; action: Action } {
    const known = this.#program.actions.get(written);
    if (known && !takesInputs(written)) return { step: written, action: known };
    const step = fillStepInputs(written, this.#outputs);
    const problems: Problem[] = [];
    const action = readAction(step, this.#program.context, problems);
    throwIfErrors(problems);
    return { step, action };
  }

  #stepRun(step: WorkflowStep, deadline?: number): StepRun {
    const run = this.#run;
    const group = this.#program.order.get(step)?.group;
    // Rounded up to 100 ms, since messages show it.
    const waitLimitMs = (): number =>
      deadline === undefined ? run.timeoutMs : Math.max(0, Math.ceil((deadline - Date.now()) / 100) * 100);
    return {
      session: run.session,
      isRepeat: run.isRepeat,
      mustWait: run.wait || this.#awaited.has(step) || this.#awaited.has(group),
      outputs: this.#outputs,
      deadline,
      waitLimitMs,
      apply: ({ objects, checks }) => run.apply(objects, checks),
      awaitHealth: async (resources) => {
        const live = await run.awaitHealth(resources, waitLimitMs());
        this.#secrets.learnFrom([...live.values()]);
        return live;
      },
    };
  }

  #setOutputs(step: WorkflowStep, results?: DataMap): void {
    for (const { name, valueFrom, locate } of step.outputs) {
      const scope = { ...this.#scopeOf(step), ...results };
      this.#outputs.set(name, evaluateExpression(valueFrom, scope, locate(['valueFrom'])));
    }
  }

  /** A step that handles the failure may read those outputs that did not need this one to succeed. */
  #setOutputsAfterFailure(step: WorkflowStep): void {
    for (const output of step.outputs) {
      try {
        this.#setOutputs({ ...step, outputs: [output] });
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
      }
    }
  }

  #scopeOf(step: WorkflowStep): DataMap {
    const { name, namespace, labels, annotations } = this.#program.context.oamApp.application;
    const { revision } = this.#run;
    const context = {
      name,
      appName: name,
      namespace,
      appLabels: labels,
      appAnnotations: annotations,
      appRevision: `${name}-v${revision}`,
      appRevisionNum: revision,
      stepName: step.name,
      stepGroupName: this.#program.order.get(step)?.group?.name ?? '',
    };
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
