import { resolve } from 'node:path';
import { qualifiedId } from '../graph/ids.js';
import { KeelsonError, type Problem } from '../objects/errors.js';
import { STDIN } from '../sources/files.js';
import { FileWatch } from '../sources/watch-files.js';
import type { LiveLayer } from './follow-live.js';
import { type Inputs, layOverEach, loadInputs, type OpenGraph, type OpenOptions } from './open.js';

const RESTART_NEEDED: Problem = {
  severity: 'warning',
  code: 'follow/restart',
  message: 'The rules, external objects or namespace have changed, and this graph still has the old ones.',
  next: 'Run the command again.',
};

/** Loads the user's files again whenever they change, and lays the result over the graph. */
export class FileFollower {
  problems: readonly Problem[] = [];
  readonly #opened: OpenGraph;
  readonly #options: OpenOptions;
  readonly #layers: readonly LiveLayer[];
  readonly #firstSettings: string;
  #watchFault?: Problem;

  constructor(opened: OpenGraph, options: OpenOptions, layers: readonly LiveLayer[]) {
    this.#opened = opened;
    this.#options = options;
    this.#layers = layers;
    this.#firstSettings = settingsOf(opened.inputs);
  }

  get warnings(): Problem[] {
    const { inputs } = this.#opened;
    const warnings = [inputs.sources, ...inputs.packs].flatMap((part) => part?.warnings ?? []);
    if (settingsOf(inputs) !== this.#firstSettings) warnings.push(RESTART_NEEDED);
    if (this.#watchFault) warnings.push(this.#watchFault);
    return warnings;
  }

  follow(signal: AbortSignal, notify: () => void): { ready: Promise<void>; done: Promise<void> } {
    const watch = new FileWatch((problem) => {
      this.#watchFault = problem;
      notify();
    });
    // The first load is as old as this process at most.
    const ready = watch.cover(this.#paths(), performance.timeOrigin);
    const done = this.#reloadOnChange(watch, signal, notify).finally(() => watch.close());
    return { ready, done };
  }

  async #reloadOnChange(watch: FileWatch, signal: AbortSignal, notify: () => void): Promise<void> {
    while (await watch.nextChange(signal)) {
      const started = Date.now();
      await this.#reload();
      await watch.cover(this.#paths(), started);
      notify();
    }
  }

  /** The file at fault may be one that the last good load never read, such as a new import. */
  #paths(): string[] {
    const { cwd, files } = this.#options.sources;
    // What was piped in cannot be read a second time.
    if (files?.includes(STDIN)) return [];
    const atFault = this.problems.flatMap(({ at }) => (at?.file ? resolve(cwd, at.file) : []));
    return [...this.#opened.inputs.paths, ...atFault];
  }

  async #reload(): Promise<void> {
    const { clusters, inputs } = this.#opened;
    try {
      this.#opened.inputs = await loadInputs(this.#options, clusters[0]?.reader.namespace, inputs);
    } catch (error) {
      if (!(error instanceof KeelsonError)) throw error;
      this.problems = error.problems;
      return;
    }
    this.problems = [];
    this.#replaceObjects();
  }

  #replaceObjects(): void {
    const { graph, clusters, inputs } = this.#opened;
    const objects = inputs.sources?.objects ?? [];
    const before = graph.nodes().filter((node) => !node.live);
    for (const { object } of objects) graph.scopes.learnFrom(object);
    const written = new Set(layOverEach(graph, objects, clusters).map(qualifiedId));
    const removed = before.filter((node) => !written.has(qualifiedId(node)));
    for (const node of removed) {
      if (!this.#layers.some((layer) => layer.uncover(node))) graph.delete(node);
    }
  }
}

/** What a graph is built with and cannot change, in a form that compares. */
function settingsOf({ table, packs, external, sources }: Inputs): string {
  const rego = packs.flatMap((pack) => pack.rules).map(({ digest, match }) => [digest, match]);
  return JSON.stringify([sources?.namespace, external, table.userRules, rego]);
}
