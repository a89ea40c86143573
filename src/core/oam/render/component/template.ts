import { parseFieldPath } from '../../../cue/field-path.js';
import type { CueFault, CueValue } from '../../../cue/types.js';
import type { DataMap } from '../../../objects/data.js';
import type { Problem } from '../../../objects/errors.js';
import type { Catalog } from '../../definitions/catalog.js';
import { runnableTemplate } from '../../definitions/runnable.js';
import type { Explain } from '../../patch/draft.js';
import { invalidProperties } from '../../properties/invalid.js';
import { undeclaredProperties } from '../../properties/undeclared.js';
import { seeParameters } from '../../properties/wording.js';
import { withSortedKeys } from '../canonical.js';
import { explainFaults } from './explain.js';
import type { Instance } from './parts.js';

interface TemplateRun extends Instance {
  context: DataMap;
  catalog: Catalog;
}

/** A template that has been unified with its properties and context, and has no conflicts. */
export interface Evaluated {
  value: CueValue;
  explain: Explain;
}

/** Undefined when an error was added to `problems`. Throws a `UserError` for CUE that cannot run. */
export function evaluateTemplate(run: TemplateRun, problems: Problem[]): Evaluated | undefined {
  const evaluated = checkProperties(run, problems);
  if (!evaluated) return undefined;
  const { value, explain } = evaluated;
  const refusals = refusalsOf(value, run);
  const errors = refusals.length > 0 ? refusals : explain(value.conflicts());
  problems.push(...errors, ...warningsOf(value, run));
  return errors.length > 0 ? undefined : evaluated;
}

/** As `evaluateTemplate`, but it reads only `parameter`, so the rest may have conflicts. */
export function checkProperties(run: TemplateRun, problems: Problem[]): Evaluated | undefined {
  const { usage, context, catalog } = run;
  const template = runnableTemplate(run.definition);
  const value = template.evaluate({ parameter: withSortedKeys(usage.properties), context });
  const parameter = value.get('parameter');
  const explain: Explain = (faults) => explainFaults(faults, run, parameter);
  const undeclared = parameter ? undeclaredProperties(parameter, usage, () => catalog.names('trait')) : [];

  // These come first, since a guard such as `if parameter.cpu != _|_` hides a wrong value from the output.
  const parameterFaults = parameter?.conflicts() ?? [];
  if (parameterFaults.length > 0) {
    const schema = template.evaluate({ parameter: {}, context }).get('parameter');
    const invalid = schema ? invalidProperties(schema, usage) : [];
    problems.push(...(invalid.length > 0 ? invalid : explain(parameterFaults)));
    problems.push(...missingBeside(parameterFaults, run));
    // When every alternative of the schema fails, we cannot tell which properties are undeclared.
    if (schema?.disjuncts().length !== 1) return undefined;
    const refused = new Set(invalid.map(({ at }) => at?.property));
    problems.push(...undeclared.filter(({ at }) => !refused.has(at?.property)));
    return undefined;
  }
  problems.push(...undeclared);
  return { value, explain };
}

/** The properties that the objects or the patch would need and do not have. */
export function missingProperties({ value, explain }: Evaluated): Problem[] {
  const outputs = (value.get('outputs')?.fields() ?? []).map((field) => field.value);
  const faults = [value.get('output'), value.get('patch'), ...outputs].flatMap((part) => {
    const exported = part?.export();
    return exported?.ok === false ? exported.faults : [];
  });
  return explain(faults).filter(({ code }) => code === 'oam/missing-property');
}

/** A conflict makes all of `parameter` fail, so missing properties are found only after the faulty ones are removed. */
function missingBeside(faults: readonly CueFault[], run: TemplateRun): Problem[] {
  const faulty = new Set(faults.map(({ path }) => path[1]));
  if (faulty.has(undefined)) return [];
  const sound = Object.entries(run.usage.properties).filter(([name]) => !faulty.has(name));
  if (sound.length === Object.keys(run.usage.properties).length) return [];
  const usage = { ...run.usage, properties: Object.fromEntries(sound) };
  const evaluated = evaluateTemplate({ ...run, usage }, []);
  return (evaluated ? missingProperties(evaluated) : []).filter(({ at }) => {
    const [name] = parseFieldPath(at?.property ?? '') ?? [];
    return name !== undefined && !faulty.has(name);
  });
}

/** The template's own errors, from its `errs`. */
function refusalsOf(value: CueValue, { definition, usage }: Instance): Problem[] {
  return textsIn(value.get('errs')).map((text) => ({
    severity: 'error',
    code: 'oam/refused',
    message: `The ${definition.kind} type "${usage.type}" refuses these properties: ${text}`,
    at: usage.locate(),
    next: seeParameters(usage),
  }));
}

function warningsOf(value: CueValue, { definition, usage }: Instance): Problem[] {
  return textsIn(value.get('$warnings')).map((text) => ({
    severity: 'warning',
    code: 'oam/template-warning',
    message: `The ${definition.kind} type "${usage.type}" warns: ${text}`,
    at: usage.locate(),
    next: seeParameters(usage),
  }));
}

function textsIn(list: CueValue | undefined): string[] {
  return (list?.items() ?? []).flatMap((item) => {
    const text = item.export();
    return text.ok && typeof text.data === 'string' && text.data !== '' ? [text.data] : [];
  });
}
