import { qualifiedId } from '../graph/ids.js';
import type { Problem } from '../objects/errors.js';
import { STDIN } from '../project/conventions.js';
import { type Round, reloadOnChange } from '../sources/reload.js';
import type { LiveLayer } from './follow-live.js';
import { type Inputs, layOverEach, loadInputs, type OpenGraph, type OpenOptions, objectsOf } from './open.js';

const RESTART_NEEDED: Problem = {
  severity: 'warning',
  code: 'follow/restart',
  message: 'The rules, external objects or namespace have changed, and this graph still has the old ones.',
  next: 'Run the command again.',
};

/** Loads the user's files again whenever they change, and lays the result over the graph. */
export class FileFollower {
  problems: readonly Problem[] = [];
  /** Since when the files have failed to load, or some of them have gone unwatched. */
  staleSince?: Date;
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
    const { cwd, files } = this.#options.sources;
    // What was piped in cannot be read a second time.
    const inputs = files?.includes(STDIN) ? [] : this.#opened.inputs.paths;
    let markReady: (() => void) | undefined;
    const ready = new Promise<void>((resolve) => {
      markReady = resolve;
    });
    const done = reloadOnChange(() => this.#reload(), {
      cwd,
      signal,
      loaded: { inputs },
      onFault: (problem) => {
        this.#watchFault = problem;
        this.staleSince ??= new Date();
        notify();
      },
      onWatching: (problems) => {
        this.problems = problems;
        const isStale = problems.length > 0 || this.#watchFault !== undefined;
        this.staleSince = isStale ? (this.staleSince ?? new Date()) : undefined;
        if (markReady) markReady();
        else notify();
        markReady = undefined;
      },
    });
    return { ready, done };
  }

  async #reload(): Promise<Round> {
    const { clusters, inputs } = this.#opened;
    this.#opened.inputs = await loadInputs(this.#options, clusters[0]?.reader, inputs);
    this.#replaceObjects();
    return { inputs: this.#opened.inputs.paths };
  }

  #replaceObjects(): void {
    const { graph, clusters, inputs } = this.#opened;
    const objects = objectsOf(inputs);
    graph.unseen = inputs.sources?.unseen ?? [];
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
