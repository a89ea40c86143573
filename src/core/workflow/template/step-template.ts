import type { CueProgram, CueValue } from '../../cue/types.js';
import { Field } from '../../oam/application/field.js';
import type { Locate } from '../../oam/application/model.js';
import type { Definition } from '../../oam/definitions/definition.js';
import { runnableTemplate, USE_CONTROLLER } from '../../oam/definitions/runnable.js';
import { stepPackage } from '../../oam/definitions/shared-packages.js';
import { applyPatch } from '../../oam/patch/apply.js';
import { dataOf, draftOfData, type Explain } from '../../oam/patch/draft.js';
import { withSortedKeys } from '../../oam/render/canonical.js';
import { checkProperties } from '../../oam/render/component/template.js';
import { type DataMap, isMap, valueAt } from '../../objects/data.js';
import { type Problem, throwIfErrors, UserError } from '../../objects/errors.js';
import { stringifyJson } from '../../objects/json.js';
import type { KubeObject } from '../../objects/object.js';
import type { FieldPath, Origin } from '../../objects/origin.js';
import type { StepContext } from '../action.js';
import { contextOfStep } from '../context.js';
import { OPERATIONS } from '../operations/index.js';
import type { Operation, OperationAction, OperationContext } from '../operations/operation.js';
import { type Call, Evaluation, operationIdOf } from './evaluation.js';

/** The template of one step, with that step's properties. The preview and the run both work from this. */
export class StepTemplate {
  readonly context: StepContext;
  /** Turns faults in the template into problems, blaming a property where one is the cause. */
  readonly explain: Explain;
  /** Every operation that the text names, also under a condition. */
  readonly operations: readonly Operation[];
  readonly #program: CueProgram;
  /** By operation and arguments. The run then applies the very resources that the plan has. */
  readonly #actions = new Map<string, OperationAction>();

  /** Undefined if the properties do not fit. Throws a `UserError` for a definition that cannot run. */
  static read(definition: Definition, context: StepContext): StepTemplate | undefined {
    const { step, oamApp, problems } = context;
    const program = runnableTemplate(definition);
    const operations = operationsNamedIn(program);
    const run = {
      definition,
      usage: step,
      context: contextOfStep(step, oamApp),
      catalog: oamApp.definitions,
    };
    const checked = checkProperties(run, problems);
    return checked && new StepTemplate(program, operations, checked.explain, context);
  }

  private constructor(program: CueProgram, operations: Operation[], explain: Explain, context: StepContext) {
    this.#program = program;
    this.operations = operations;
    this.explain = explain;
    this.context = context;
  }

  /** Starts a pass. `revision` is the part of the context that only the run knows. */
  evaluate(revision: DataMap, properties: DataMap = this.context.step.properties): Evaluation {
    const { step, oamApp } = this.context;
    return new Evaluation(this.#program, {
      parameter: withSortedKeys(properties),
      context: { ...contextOfStep(step, oamApp), ...revision },
    });
  }

  operationOf({ id }: Call): Operation {
    const operation = OPERATIONS.get(id);
    if (!operation) throw needsController(`the operation ${id}`);
    return operation;
  }

  /** Throws the errors in the call's arguments. Warnings go to the step's problems. */
  actionOf(call: Call): OperationAction {
    const key = stringifyJson([call.id, call.args]);
    const action = this.#actions.get(key) ?? this.#read(call);
    this.#actions.set(key, action);
    return action;
  }

  #read(call: Call): OperationAction {
    const operation = this.operationOf(call);
    const faults = call.faults.filter(({ kind }) => kind === 'conflict' || !operation.takesIncompleteArgs);
    throwIfErrors(this.explain(faults));
    const problems: Problem[] = [];
    const locate: Locate = (path = []) => this.#locate(valueAt(call.args, path));
    const args = new Field(call.args, locate, problems, call.path);
    const patched: OperationContext['patched'] = (object, path) =>
      this.#patched(object, call.params?.get(...path));
    const action = operation.read(args, { ...this.context, problems, patched });
    throwIfErrors(problems);
    this.context.problems.push(...problems);
    return action;
  }

  #patched(object: KubeObject, patch: CueValue | undefined): KubeObject {
    if (!patch) return object;
    const problems: Problem[] = [];
    const patcher = { noun: 'Step', usage: this.context.step, explain: this.explain } as const;
    const draft = applyPatch(draftOfData(object), patch, patcher, problems);
    throwIfErrors(problems);
    return dataOf(draft) as KubeObject;
  }

  /** An argument that is the text of a property has most likely been copied from it. */
  #locate(argument: unknown): Origin {
    const { step } = this.context;
    const path = typeof argument === 'string' ? pathOfText(argument, step.properties) : undefined;
    return path ? step.locateProperty(path) : step.locate();
  }
}

function pathOfText(text: string, data: unknown): FieldPath | undefined {
  if (!isMap(data)) return data === text ? [] : undefined;
  for (const [key, value] of Object.entries(data)) {
    const rest = pathOfText(text, value);
    if (rest) return [key, ...rest];
  }
  return undefined;
}

/** Throws for one that Keelson lacks, so that the step is refused before the run comes to it. */
function operationsNamedIn({ importedMembers }: CueProgram): Operation[] {
  const named = importedMembers.filter(({ path }) => path.startsWith('vela/'));
  const operations = named.flatMap(({ path, member, at }) => {
    const declared = stepPackage(path, member)?.evaluate().definition(member);
    if (!declared) throw needsController(`${member} of ${path}`, at);
    return OPERATIONS.get(operationIdOf(declared) ?? '') ?? [];
  });
  return [...new Set(operations)];
}

function needsController(what: string, at?: Origin): UserError {
  return new UserError(`It uses ${what}, which Keelson does not have.`, {
    code: 'workflow/unsupported-operation',
    at,
    next: USE_CONTROLLER,
  });
}
