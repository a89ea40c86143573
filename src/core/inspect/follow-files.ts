import { isDeepStrictEqual } from 'node:util';
import { qualifiedId } from '../graph/ids.js';
import { withNames } from '../graph/store/overlay.js';
import type { GraphNode } from '../graph/types.js';
import type { Problem } from '../objects/errors.js';
import type { SourcedObject } from '../objects/object.js';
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
    this.#replaceObjects(inputs);
    return { inputs: this.#opened.inputs.paths };
  }

  /** Leaves the nodes of unchanged files alone, so that listeners hear only of what an edit has touched. */
  #replaceObjects(earlier: Inputs): void {
    const { graph, clusters, inputs } = this.#opened;
    const before = this.#objectsById(earlier);
    const unseen = inputs.sources?.unseen ?? [];
    for (const { object } of objectsOf(inputs)) graph.scopes.learnFrom(object);
    const after = this.#objectsById(inputs);
    const changed = [...after]
      .filter(([id, { object }]) => before.get(id)?.object !== object)
      .map(([, each]) => each);
    // A definition can change the scope of a kind, and so what any reference to it means.
    const affectsAll =
      changed.some(({ object }) => object.kind === 'CustomResourceDefinition') ||
      !isDeepStrictEqual(graph.unseen, unseen);
    graph.unseen = unseen;
    layOverEach(graph, affectsAll ? [...after.values()] : changed, clusters);

    const isRemoved = (node: GraphNode): boolean =>
      !node.live && !after.has(qualifiedId({ ...node, cluster: undefined }));
    for (const node of graph.nodes().filter(isRemoved)) {
      if (!this.#layers.some((layer) => layer.uncover(node))) graph.delete(node);
    }
  }

  /** Of two objects with one id, the graph has the later. */
  #objectsById(inputs: Inputs): Map<string, SourcedObject> {
    const { graph } = this.#opened;
    return new Map(
      withNames(objectsOf(inputs)).map((each) => [qualifiedId(graph.addressOf(each.object)), each]),
    );
  }
}

/** What a graph is built with and cannot change, in a form that compares. */
function settingsOf({ table, packs, external, sources }: Inputs): string {
  const rego = packs.flatMap((pack) => pack.rules).map(({ digest, match }) => [digest, match]);
  return JSON.stringify([sources?.namespace, external, table.userRules, rego]);
}
