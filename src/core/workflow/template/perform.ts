import { pause } from '../../cluster/backoff.js';
import { concretePart } from '../../cue/concrete-part.js';
import type { CueValue } from '../../cue/types.js';
import { type DataMap, isMap } from '../../objects/data.js';
import { sha256 } from '../../objects/digest.js';
import { throwIfErrors, WorkError } from '../../objects/errors.js';
import { stringifyJson } from '../../objects/json.js';
import type { Resource } from '../../objects/resource.js';
import type { StepRun } from '../action.js';
import { contextOfRevision } from '../context.js';
import { keyOfResource } from '../expected.js';
import { NotYet } from '../operations/operation.js';
import type { StepTemplate } from './step-template.js';

const FIRST_PAUSE_MS = 200;
/** A pass may call somebody else's server, so the pauses grow longer than those of a wait for health. */
const LONGEST_PAUSE_MS = 5000;

/** Runs a step's template, from the top again for as long as it waits. Gives what its outputs can read. */
export async function performTemplate(
  template: StepTemplate,
  stepRun: StepRun,
): Promise<DataMap | undefined> {
  const run = withoutRepeatedWrites(stepRun);
  const limitMs = run.waitLimitMs();
  const end = performance.now() + limitMs;
  for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
    const outcome = await pass(template, run);
    if (!(outcome instanceof NotYet)) {
      return template.context.step.outputs.length > 0 ? valuesOf(outcome) : undefined;
    }
    run.note(outcome.message);
    const leftMs = end - performance.now();
    if (leftMs <= 0) {
      throw new WorkError(`It was still waiting after ${limitMs / 1000} s: ${outcome.message}`, {
        code: 'up/timeout',
        next: "Check the step's properties, or allow it a longer timeout.",
      });
    }
    await pause(Math.min(pauseMs, leftMs), run.signal);
    run.signal.throwIfAborted();
  }
}

/** Runs the operations in order, up to the end or to a wait whose condition is false. */
async function pass(template: StepTemplate, run: StepRun): Promise<CueValue | NotYet> {
  const { oamApp, step } = template.context;
  const evaluation = template.evaluate(contextOfRevision(run.revision, oamApp));
  /** The calls whose results were read in order to find the current one and its arguments. */
  const read = new Set<string>();
  for (let call = evaluation.next(); call; call = evaluation.next()) {
    const action = template.actionOf(call);
    const key = sha256(stringifyJson([oamApp.application.name, step.name, call.keys, call.args]));
    try {
      const results = run.responses.get(key) ?? action.results ?? (await action.perform(run)) ?? {};
      if (action.isSentOnce) run.responses.set(key, results);
      run.learnSecrets(results);
      evaluation.record(call, () => {
        read.add(key);
        return results;
      });
    } catch (error) {
      if (!(error instanceof NotYet)) throw error;
      // The wait could never end on the responses that it has just seen.
      for (const stale of read) run.responses.delete(stale);
      return error;
    }
    read.clear();
  }
  const value = evaluation.value();
  throwIfErrors(template.explain(value.conflicts()));
  return value;
}

/** Each pass meets the same operations, but only the first has to write or to say anything. */
function withoutRepeatedWrites(run: StepRun): StepRun {
  const done = new Set<Resource | string>();
  function isNew(item: Resource | string): boolean {
    const wasDone = done.has(item);
    done.add(item);
    return !wasDone;
  }
  return {
    ...run,
    async apply(batch) {
      const resources = batch.resources.filter(isNew);
      if (resources.length > 0) await run.apply({ ...batch, resources });
    },
    remove(cluster, objects) {
      const fresh = objects.filter((object) => isNew(keyOfResource({ cluster, source: { object } })));
      return run.remove(cluster, fresh);
    },
    note(message) {
      if (isNew(message)) run.note(message);
    },
  };
}

/** KubeVela moved the results of `output` into `$returns`, and `valueFrom` is written in both ways. */
function valuesOf(value: CueValue): DataMap {
  const values = concretePart(value);
  const { output } = values;
  if (!isMap(output) || !isMap(output.$returns)) return values;
  return { ...values, output: { ...output.$returns, ...output } };
}
