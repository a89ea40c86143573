import { parentPort } from 'node:worker_threads';
import * as opaWasm from '@open-policy-agent/opa-wasm';
import { stringAt, valueAt } from '../objects/data.js';
import { messageOf } from '../objects/errors.js';
import type { Batch } from './sandbox.js';
import { TimeLimitError, withinLimit } from './time-limit.js';
import type { Outcome } from './types.js';

const EVALUATION_MS = 100;
const START_MS = 2000;
/** A rule that runs away on every object would otherwise hold the command up for each. */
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

  run(json: string): Outcome {
    const input = new TextEncoder().encode(json).buffer;
    try {
      this.#policy ??= withinLimit(START_MS, () => this.#start());
      return { value: withinLimit(EVALUATION_MS, () => this.#evaluate(input)) };
    } catch (error) {
      return { failure: reasonFor(error), isTimeout: error instanceof TimeLimitError };
    }
  }

  #start(): opaWasm.LoadedPolicy {
    return opa.loadPolicySync(this.#wasm, { ...MEMORY });
  }

  /** An evaluation that is cut short leaves its memory in no known state, so only one that ends is kept. */
  #evaluate(input: ArrayBufferLike): unknown {
    const policy = this.#policy ?? this.#start();
    this.#policy = undefined;
    const results: unknown = policy.evaluate(input, this.#entrypoint);
    this.#policy = policy;
    return valueAt(results, [0, 'result']);
  }
}

/** opa-wasm throws strings and plain objects as well as errors. */
function reasonFor(error: unknown): string {
  const message = stringAt(error, ['message']) ?? messageOf(error);
  const builtIn = /^not implemented: built-in function \d+: (.+)/.exec(message)?.[1];
  return builtIn ? `it calls ${builtIn}, which rules cannot use here` : message;
}

function runBatch(runner: Runner, inputs: readonly string[]): Outcome[] {
  let timeouts = 0;
  return inputs.map((input) => {
    if (timeouts >= MAX_TIMEOUTS) return { failure: 'it had run out of time on others', isTimeout: true };
    const outcome = runner.run(input);
    if ('failure' in outcome && outcome.isTimeout) timeouts++;
    return outcome;
  });
}

const runners = new Map<string, Runner>();

parentPort?.on('message', (batch: Batch) => {
  const runner = runners.get(batch.digest) ?? new Runner(batch);
  runners.set(batch.digest, runner);
  parentPort?.postMessage(runBatch(runner, batch.inputs));
});
