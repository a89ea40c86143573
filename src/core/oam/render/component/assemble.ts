import type { Problem } from '../../../objects/errors.js';
import type { Component, Trait, Usage } from '../../application/model.js';
import { type Catalog, cannotRun } from '../../definitions/catalog.js';
import type { Definition, DefinitionKind } from '../../definitions/definition.js';
import { applyPatch } from '../../patch/apply.js';
import { draftOfData } from '../../patch/draft.js';
import { isAboutProperty } from '../../properties/wording.js';
import { checkVariables } from '../../terraform/check.js';
import { terraformConfiguration, terraformOf } from '../../terraform/configuration.js';
import { type Context, hasAutoUpdate } from '../context.js';
import { checkApplicability } from './applicability.js';
import { noEffectWarnings } from './no-effect.js';
import { type Instance, outputParts, Part, workloadPart } from './parts.js';
import { type Evaluated, evaluateTemplate, missingProperties } from './template.js';

/** The objects of one component or policy, with every patch applied and no metadata added yet. */
export interface Assembly {
  workload: Part;
  others: Part[];
  /** The component, then each trait. */
  instances: Instance[];
}

/** `problems` are those of this one component or policy. */
interface AssemblyOptions {
  catalog: Catalog;
  context: Context;
  problems: Problem[];
}

/** Undefined if there is no workload. The result is whole only if no error was added to the problems. */
export function assembleComponent(component: Component, options: AssemblyOptions): Assembly | undefined {
  const { problems } = options;
  const assembly = startAssembly('component', component, options);
  for (const trait of component.traits) {
    const definition = definitionOf('trait', trait, options);
    if (!definition) continue;
    const instance = { usage: trait, definition };
    const hadNoError = !problems.some(({ severity }) => severity === 'error');
    catchingDefinitionErrors(instance, problems, () => {
      if (assembly && hadNoError) addTrait(assembly, instance, options);
      else checkPropertiesOnly(instance, options);
    });
  }
  return assembly;
}

export function startAssembly(
  kind: DefinitionKind,
  usage: Usage,
  options: AssemblyOptions,
): Assembly | undefined {
  const { catalog, context, problems } = options;
  const definition = definitionOf(kind, usage, options);
  if (!definition) return undefined;
  const instance = { usage, definition };
  const terraform = terraformOf(definition);
  if (terraform) {
    problems.push(...checkVariables(terraform, usage));
    const configuration = terraformConfiguration(definition, usage.properties, context.namespace);
    return { workload: new Part(draftOfData(configuration), instance), others: [], instances: [instance] };
  }
  return catchingDefinitionErrors(instance, problems, () => {
    const evaluated = evaluateTemplate({ ...instance, context, catalog }, problems);
    const workload = evaluated && workloadPart(evaluated, instance, problems);
    if (!workload) return undefined;
    problems.push(...noEffectWarnings(evaluated, instance));
    return { workload, others: outputParts(evaluated, instance), instances: [instance] };
  });
}

function definitionOf(kind: DefinitionKind, usage: Usage, options: AssemblyOptions): Definition | undefined {
  return options.catalog.resolve(kind, usage, options.problems, {
    autoUpdate: hasAutoUpdate(options.context),
  });
}

/** CUE is evaluated lazily, so any read may meet what the evaluator does not support. */
function catchingDefinitionErrors<T>(
  { definition, usage }: Instance,
  problems: Problem[],
  work: () => T,
): T | undefined {
  try {
    return work();
  } catch (error) {
    problems.push(cannotRun(definition, usage, error));
    return undefined;
  }
}

function addTrait(assembly: Assembly, instance: Instance, options: AssemblyOptions): void {
  const { workload, others } = assembly;
  const { problems, catalog } = options;
  const component = workload.instance.definition;
  problems.push(...checkApplicability(instance.usage, instance.definition, component, workload.data));
  const context = {
    ...options.context,
    componentType: component.name,
    output: workload.data,
    outputs: Object.fromEntries(others.map((part) => [part.outputKey, part.data])),
  };
  const evaluated = evaluateTemplate({ ...instance, context, catalog }, problems);
  if (!evaluated) return;
  assembly.instances.push(instance);
  others.push(...outputParts(evaluated, instance));
  applyPatches(assembly, evaluated, instance.usage, problems);
  problems.push(...noEffectWarnings(evaluated, instance));
}

function applyPatches(
  { workload, others }: Assembly,
  evaluated: Evaluated,
  trait: Trait,
  problems: Problem[],
): void {
  const { value, explain } = evaluated;
  const patcher = { noun: 'Trait', usage: trait, explain } as const;
  const patch = value.get('patch');
  if (patch && terraformOf(workload.instance.definition)) {
    const message = `Trait "${trait.type}" patches the workload, which a Terraform component does not allow.`;
    problems.push({
      severity: 'error',
      code: 'oam/patch-failed',
      message,
      at: trait.locate(),
      next: 'Remove it.',
    });
  } else if (patch) {
    workload.revise(applyPatch(workload.draft, patch, patcher, problems), trait);
  }
  for (const part of others) {
    const outputPatch = value.get('patchOutputs', part.outputKey ?? '');
    if (outputPatch) part.revise(applyPatch(part.draft, outputPatch, patcher, problems), trait);
  }
}

/** Without a valid workload, a trait's other errors would only be consequences of the workload's error. */
function checkPropertiesOnly(instance: Instance, { catalog, context, problems }: AssemblyOptions): void {
  const found: Problem[] = [];
  const evaluated = evaluateTemplate({ ...instance, context, catalog }, found);
  problems.push(...found.filter(isAboutProperty), ...(evaluated ? missingProperties(evaluated) : []));
}
