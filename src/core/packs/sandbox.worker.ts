import { parentPort } from 'node:worker_threads';
import * as opaWasm from '@open-policy-agent/opa-wasm';
import { stringAt, valueAt } from '../objects/data.js';
import { messageOf } from '../objects/errors.js';
import type { Batch } from './sandbox.js';
import { TimeLimitError, withinLimit } from './time-limit.js';
import type { Outcome } from './types.js';

const EVALUATION_MS = 100;
const SHARED_MS = 5;
const START_MS = 2000;
/** Without this limit, a rule that times out on every object would delay the command once per object. */
const MAX_TIMEOUTS = 3;
/** In pages of 64 KiB: 256 MiB. */
const MEMORY = { initial: 5, maximum: 4096 };

/** The package's types have `loadPolicySync` as a named export, but its code has it only on the default. */
const opa = (opaWasm as unknown as { default: typeof opaWasm }).default;

/**
 * A rule is WebAssembly, and can call only what opa-wasm hands it: a few functions on text.
 * `http.send`, and all else that reaches outside, is not among them.
 */
class Runner {
  readonly #wasm: Uint8Array;
  readonly #entrypoint: string;
  #policy?: opaWasm.LoadedPolicy;

  constructor({ wasm, entrypoint }: Batch) {
    this.#wasm = wasm;
    this.#entrypoint = entrypoint;
  }

  runAll(inputs: readonly string[]): Outcome[] {
    this.#policy ??= withinLimit(START_MS, () => this.#start());
    const outcomes: Outcome[] = [];
    let timeouts = 0;
    while (outcomes.length < inputs.length && timeouts < MAX_TIMEOUTS) {
      try {
        withinLimit(EVALUATION_MS, () => this.#runSome(inputs, outcomes));
      } catch (error) {
        if (!(error instanceof TimeLimitError)) throw error;
        outcomes.push({ failure: error.message });
        timeouts++;
      }
    }
    return inputs.map((_, index) => outcomes[index] ?? { failure: 'it had run out of time on others' });
  }

  /** Setting a limit costs more than most evaluations, so evaluations that start close together share one limit. */
  #runSome(inputs: readonly string[], outcomes: Outcome[]): void {
    const lastStart = performance.now() + SHARED_MS;
    while (outcomes.length < inputs.length && performance.now() < lastStart) {
      outcomes.push(this.#run(inputs[outcomes.length] as string));
    }
  }

  /**
   * An interrupted evaluation leaves its memory in an unknown state, so an instance is reused only after a clean
   * run.
   */
  #run(json: string): Outcome {
    const policy = this.#policy ?? this.#start();
    this.#policy = undefined;
    try {
      const results: unknown = policy.evaluate(new TextEncoder().encode(json).buffer, this.#entrypoint);
      this.#policy = policy;
      return { value: valueAt(results, [0, 'result']) };
    } catch (error) {
      return { failure: reasonFor(error) };
    }
  }

  #start(): opaWasm.LoadedPolicy {
    return opa.loadPolicySync(this.#wasm, { ...MEMORY });
  }
}

/** opa-wasm throws strings and plain objects as well as errors. */
function reasonFor(error: unknown): string {
  const message = stringAt(error, ['message']) ?? messageOf(error);
  const builtIn = /^not implemented: built-in function \d+: (.+)/.exec(message)?.[1];
  return builtIn ? `it calls ${builtIn}, which rules cannot use here` : message;
}

const runners = new Map<string, Runner>();

parentPort?.on('message', (batch: Batch) => {
  const runner = runners.get(batch.digest) ?? new Runner(batch);
  runners.set(batch.digest, runner);
  parentPort?.postMessage(runner.runAll(batch.inputs));
});
