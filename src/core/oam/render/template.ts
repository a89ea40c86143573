import type { CueFault, CueProgram, CueValue } from '../../cue/types.js';
import { type DataMap, isMap, valueAt } from '../../objects/data.js';
import { type Problem, UserError } from '../../objects/errors.js';
import { describeOrigin, describePath, type FieldPath } from '../../objects/origin.js';
import type { Usage } from '../application/model.js';
import type { Catalog } from '../definitions/catalog.js';
import type { Definition } from '../definitions/definition.js';
import type { Explain } from '../patch/draft.js';
import { invalidProperties, missingProperty, seeParameters } from '../properties/invalid.js';
import { undeclaredProperties } from '../properties/undeclared.js';

export interface TemplateRun {
  definition: Definition;
  usage: Usage;
  context: DataMap;
  catalog: Catalog;
}

/** A template with its properties and context in, and free of conflicts. */
export interface Evaluated {
  value: CueValue;
  explain: Explain;
}

/** Undefined when an error was added to `problems`. Throws a `UserError` for CUE that cannot run. */
export function evaluateTemplate(run: TemplateRun, problems: Problem[]): Evaluated | undefined {
  const { usage, context, catalog } = run;
  const template = runnableTemplate(run.definition);
  const value = template.evaluate({ parameter: sortKeys(usage.properties), context });
  const parameter = value.get('parameter');
  const explain: Explain = (faults) => faults.flatMap((fault) => explainFault(fault, run, parameter));

  // These come first, since a guard such as `if parameter.cpu != _|_` hides a wrong value from the output.
  const parameterFaults = parameter?.conflicts() ?? [];
  if (parameterFaults.length > 0) {
    const schema = template.evaluate({ parameter: {}, context }).get('parameter');
    const invalid = schema ? invalidProperties(schema, usage) : [];
    problems.push(...(invalid.length > 0 ? invalid : explain(parameterFaults)));
    return undefined;
  }
  if (parameter) problems.push(...undeclaredProperties(parameter, usage, () => catalog.names('trait')));

  const refusals = refusalsOf(value, run);
  const errors = refusals.length > 0 ? refusals : explain(value.conflicts());
  problems.push(...errors);
  return errors.length > 0 ? undefined : { value, explain };
}

function runnableTemplate({ template }: Definition): CueProgram {
  const code = 'oam/invalid-definition';
  if (!template) {
    const next = 'Hand the app to KubeVela with `keelson up --controller`.';
    throw new UserError('It has no CUE template.', { code, next });
  }
  if (template.labels.includes('processing')) {
    const next = 'Pass the value in as a property.';
    throw new UserError('Its `processing` asks for an HTTP call, which rendering never makes.', {
      code,
      next,
    });
  }
  return template;
}

/** KubeVela passes properties through Go's JSON, so a template that loops over a map sees it sorted. */
export function sortKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(sortKeys);
  if (!isMap(value)) return value;
  const keys = Object.keys(value).sort();
  return Object.fromEntries(keys.map((key) => [key, sortKeys(value[key])]));
}

/** The template's own complaints, from its `errs`. */
function refusalsOf(value: CueValue, { definition, usage }: TemplateRun): Problem[] {
  return (value.get('errs')?.items() ?? []).flatMap((item): Problem[] => {
    const text = item.export();
    if (!text.ok || typeof text.data !== 'string' || text.data === '') return [];
    const message = `The ${definition.kind} type "${usage.type}" refuses these properties: ${text.data}`;
    return [
      { severity: 'error', code: 'oam/refused', message, at: usage.locate(), next: seeParameters(usage) },
    ];
  });
}

/** Blames an absent property where one is the cause, and the template otherwise. */
function explainFault(fault: CueFault, run: TemplateRun, parameter: CueValue | undefined): Problem[] {
  const { definition, usage } = run;
  const absent = fault.kind === 'incomplete' && parameter ? absentProperties(fault, usage, parameter) : [];
  if (absent.length > 0) return absent.map((path) => missingProperty(usage, path, parameter?.get(...path)));
  const place = describeOrigin(fault.at ?? definition.origin);
  const message = `The ${definition.kind} type "${usage.type}" cannot compute ${describePath(fault.path) || 'its template'}. ${place}: ${fault.message}`;
  const next = `Check the properties against \`keelson def show ${usage.type}\`, or correct the definition.`;
  return [{ severity: 'error', code: 'oam/template', message, at: usage.locate(), next }];
}

function absentProperties(fault: CueFault, usage: Usage, parameter: CueValue): FieldPath[] {
  const isAbsent = (path: FieldPath): boolean => valueAt(usage.properties, path) === undefined;
  const [root, ...cause] = fault.cause ?? fault.path;
  if (root === 'parameter' && isAbsent(cause)) return [cause];
  // The value went through a copy, so the trail is lost. Any required property that is absent is the likely cause.
  const exported = parameter.export();
  return exported.ok ? [] : exported.faults.map(({ path }) => path.slice(1)).filter(isAbsent);
}
