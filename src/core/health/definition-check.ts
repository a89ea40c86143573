import { compileCue } from '../cue/compile.js';
import type { CueInputs, CueValue } from '../cue/types.js';
import { memoised } from '../objects/collections.js';
import type { DataMap } from '../objects/data.js';
import { UserError } from '../objects/errors.js';
import type { KubeObject } from '../objects/object.js';

/** The CUE texts under a definition's `status`. */
export interface StatusTemplates {
  healthPolicy?: string;
  customStatus?: string;
  details?: string;
}

export interface ObjectRef {
  apiVersion: string;
  kind: string;
  /** Absent for a cluster-scoped kind. */
  namespace?: string;
  name: string;
}

/** How to tell the health of one component or trait. It is plain JSON, so it can be stored and needs no source. */
export interface HealthCheck extends StatusTemplates {
  /** Absent for the component's own check. */
  trait?: string;
  /** The properties as written, which may be secret. Empty unless a template reads them. */
  parameter: DataMap;
  context: { name: string; appName: string; appRevision: string; namespace: string };
  output?: ObjectRef;
  outputs: Record<string, ObjectRef>;
}

export interface CheckResult {
  healthy: boolean;
  message?: string;
  details?: Record<string, string>;
}

/** A wait evaluates a check many times, and many components share a few texts. */
const compiled = memoised((text: string) => compileCue(text));

/** Never throws for a faulty template: that is unhealthy, with the fault as its message. */
export function evaluateHealth(
  check: HealthCheck,
  live: (ref: ObjectRef) => KubeObject | undefined,
): CheckResult {
  const refs = [...(check.output ? [check.output] : []), ...Object.values(check.outputs)];
  const absent = refs.find((ref) => !live(ref));
  if (absent) return { healthy: false, message: `${absent.kind} ${absent.name} does not exist.` };

  const outputs = Object.fromEntries(Object.entries(check.outputs).map(([key, ref]) => [key, live(ref)]));
  const { parameter } = check;
  const context = { ...check.context, parameter, output: check.output && live(check.output), outputs };
  const result = evaluatePolicy(check.healthPolicy, { context, parameter });
  const inputs = { context: { ...context, status: { healthy: result.healthy } }, parameter };
  const message = optionally(check.customStatus, inputs, (status) => scalarOf(status.get('message')));
  return {
    ...result,
    message: message ?? result.message,
    details: optionally(check.details, inputs, scalarsOf),
  };
}

function evaluatePolicy(policy: string | undefined, inputs: CueInputs): CheckResult {
  if (!policy) return { healthy: true };
  try {
    const result = compiled(policy).evaluate(inputs).get('isHealth')?.export();
    if (result?.ok && typeof result.data === 'boolean') return { healthy: result.data };
    const reason = result?.ok === false ? result.faults[0]?.message : 'isHealth is not a bool';
    return { healthy: false, message: `The health policy has no result: ${reason}` };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { healthy: false, message: `The health policy cannot run: ${error.message}` };
  }
}

/** A message only describes the health, so a fault in its template leaves the health as it is. */
function optionally<T>(
  text: string | undefined,
  inputs: CueInputs,
  read: (value: CueValue) => T,
): T | undefined {
  try {
    return text ? read(compiled(text).evaluate(inputs)) : undefined;
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

function scalarOf(value: CueValue | undefined): string | undefined {
  const result = value?.export();
  return result?.ok && typeof result.data !== 'object' ? String(result.data) : undefined;
}

/** By KubeVela's convention, a field that begins with `$` is scratch space. */
function scalarsOf(details: CueValue): Record<string, string> {
  const shown = details.fields().flatMap(({ name, value }) => {
    const text = name.startsWith('$') ? undefined : scalarOf(value);
    return text === undefined ? [] : [[name, text]];
  });
  return Object.fromEntries(shown);
}
