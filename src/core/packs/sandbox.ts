import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { LRUCache } from 'lru-cache';
import { sha256 } from '../objects/digest.js';
import { messageOf } from '../objects/errors.js';
import { packagePath } from '../objects/package.js';
import type { Outcome, Rule } from './types.js';

const CACHED_OUTCOMES = 10_000;

export interface Batch extends Pick<Rule, 'digest' | 'wasm' | 'entrypoint'> {
  /** Objects as JSON. */
  inputs: readonly string[];
}

/** Runs rules on another thread, so that a slow one never holds up a server or the explorer. */
export class Sandbox {
  readonly #cache = new LRUCache<string, Outcome>({ max: CACHED_OUTCOMES });
  #worker?: Worker;

  /** The outcome for each input, in order. Await one call before making the next. */
  async run(rule: Rule, inputs: readonly string[]): Promise<Outcome[]> {
    const jobs = inputs.map((input) => {
      const key = sha256(rule.digest + input);
      return { input, key, outcome: this.#cache.get(key) };
    });
    const uncached = jobs.filter(({ outcome }) => !outcome);
    if (uncached.length > 0) {
      const { digest, wasm, entrypoint } = rule;
      const outcomes = await this.#send({
        digest,
        wasm,
        entrypoint,
        inputs: uncached.map(({ input }) => input),
      });
      for (const [index, job] of uncached.entries()) {
        job.outcome = outcomes[index];
        // A failure may be transient.
        if (job.outcome && 'value' in job.outcome) this.#cache.set(job.key, job.outcome);
      }
    }
    return jobs.flatMap(({ outcome }) => outcome ?? []);
  }

  /** Ends the thread. A later `run` starts another, and still has the cache. */
  async stop(): Promise<void> {
    const worker = this.#worker;
    this.#worker = undefined;
    await worker?.terminate();
  }

  async #send(batch: Batch): Promise<Outcome[]> {
    // With streams of its own, nothing that a rule prints reaches the command's output.
    const options = { env: {}, stdout: true, stderr: true };
    this.#worker ??= new Worker(packagePath('lib', 'core', 'packs', 'sandbox.worker.js'), options);
    try {
      this.#worker.postMessage(batch);
      const [outcomes] = await once(this.#worker, 'message');
      return outcomes;
    } catch (error) {
      await this.stop();
      return batch.inputs.map(() => ({ failure: messageOf(error) }));
    }
  }
}
