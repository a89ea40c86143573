import type { Problem } from '../../objects/errors.js';
import type { Component, Trait, Usage } from '../application/model.js';
import { type Catalog, cannotRun } from '../definitions/catalog.js';
import type { DefinitionKind } from '../definitions/definition.js';
import { applyPatch } from '../patch/apply.js';
import { draftOfData } from '../patch/draft.js';
import { isAboutProperty } from '../properties/wording.js';
import { checkVariables } from '../terraform/check.js';
import { terraformConfiguration, terraformOf } from '../terraform/configuration.js';
import { checkApplicability } from './applicability.js';
import type { Context } from './context.js';
import { idleParts } from './idle.js';
import { type Author, outputParts, Part, workloadPart } from './parts.js';
import { type Evaluated, evaluateTemplate, missingProperties } from './template.js';

/** The objects of one component or policy, with every patch applied and no metadata added yet. */
export interface Assembly {
  workload: Part;
  others: Part[];
  /** The component, then each trait. */
  authors: Author[];
}

interface Workshop {
  catalog: Catalog;
  context: Context;
  problems: Problem[];
}

/** Undefined if there is no workload. The result is whole only if no error was added to the problems. */
export function assembleComponent(component: Component, workshop: Workshop): Assembly | undefined {
  const { catalog, problems } = workshop;
  const assembly = startAssembly('component', component, workshop);
  for (const trait of component.traits) {
    const definition = catalog.resolve('trait', trait, problems);
    if (!definition) continue;
    const author = { usage: trait, definition };
    const wasSound = !problems.some(({ severity }) => severity === 'error');
    guarded(author, problems, () => {
      if (assembly && wasSound) addTrait(assembly, author, workshop);
      else checkPropertiesOnly(author, workshop);
    });
  }
  return assembly;
}

export function startAssembly(kind: DefinitionKind, usage: Usage, workshop: Workshop): Assembly | undefined {
  const { catalog, context, problems } = workshop;
  const definition = catalog.resolve(kind, usage, problems);
  if (!definition) return undefined;
  const author = { usage, definition };
  const terraform = terraformOf(definition);
  if (terraform) {
    problems.push(...checkVariables(terraform, usage));
    const configuration = terraformConfiguration(definition, usage.properties, context.namespace);
    return { workload: new Part(draftOfData(configuration), author), others: [], authors: [author] };
  }
  return guarded(author, problems, () => {
    const evaluated = evaluateTemplate({ ...author, context, catalog }, problems);
    const workload = evaluated && workloadPart(evaluated, author, problems);
    if (!workload) return undefined;
    problems.push(...idleParts(evaluated, author));
    return { workload, others: outputParts(evaluated, author), authors: [author] };
  });
}

/** CUE is evaluated lazily, so any read may meet what the evaluator does not support. */
function guarded<T>({ definition, usage }: Author, problems: Problem[], work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    problems.push(cannotRun(definition, usage, error));
    return undefined;
  }
}

function addTrait(assembly: Assembly, author: Author, workshop: Workshop): void {
  const { workload, others } = assembly;
  const { problems, catalog } = workshop;
  const component = workload.author.definition;
  problems.push(...checkApplicability(author.usage, author.definition, component, workload.data));
  const context = {
    ...workshop.context,
    componentType: component.name,
    output: workload.data,
    outputs: Object.fromEntries(others.map((part) => [part.outputKey, part.data])),
  };
  const evaluated = evaluateTemplate({ ...author, context, catalog }, problems);
  if (!evaluated) return;
  assembly.authors.push(author);
  others.push(...outputParts(evaluated, author));
  applyPatches(assembly, evaluated, author.usage, problems);
  problems.push(...idleParts(evaluated, author));
}

function applyPatches(
  { workload, others }: Assembly,
  evaluated: Evaluated,
  trait: Trait,
  problems: Problem[],
): void {
  const { value, explain } = evaluated;
  const patch = value.get('patch');
  if (patch && terraformOf(workload.author.definition)) {
    const message = `Trait "${trait.type}" patches the workload, which a Terraform component does not allow.`;
    problems.push({
      severity: 'error',
      code: 'oam/patch-failed',
      message,
      at: trait.locate(),
      next: 'Remove it.',
    });
  } else if (patch) {
    workload.revise(applyPatch(workload.draft, patch, { trait, explain }, problems), trait);
  }
  for (const part of others) {
    const outputPatch = value.get('patchOutputs', part.outputKey ?? '');
    if (outputPatch) part.revise(applyPatch(part.draft, outputPatch, { trait, explain }, problems), trait);
  }
}

/** With no sound workload to patch, anything else that a trait reports would only follow from that. */
function checkPropertiesOnly(author: Author, { catalog, context, problems }: Workshop): void {
  const found: Problem[] = [];
  const evaluated = evaluateTemplate({ ...author, context, catalog }, found);
  problems.push(...found.filter(isAboutProperty), ...(evaluated ? missingProperties(evaluated) : []));
}
