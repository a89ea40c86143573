import { EventEmitter, once } from 'node:events';
import type { CheckResult } from '../checks/types.js';
import { UserError } from '../objects/errors.js';
import { STDIN } from '../project/conventions.js';
import { repeatableCheck } from './check-environments.js';
import { type Following, followGraph } from './follow.js';
import { type OpenGraph, type OpenOptions, openEnvironments, openGraph } from './open.js';

export interface FollowedEnvironment {
  /** Absent unless there are several. */
  name?: string;
  opened: OpenGraph;
  following: Following;
  /** What `keelson check` would find now. */
  check(): Promise<CheckResult>;
}

export interface FirstEnvironment {
  opened: OpenGraph;
  /** Of all environments. Empty unless there are several. */
  names: readonly string[];
}

export async function openFirstEnvironment(options: OpenOptions): Promise<FirstEnvironment> {
  // What was piped in cannot be read again for a second environment.
  const all = options.sources.files?.includes(STDIN) ? [] : await openEnvironments(options);
  const names = all.length > 1 ? all.flatMap(({ name }) => name ?? []) : [];
  return { opened: await (all[0]?.open() ?? openGraph(options)), names };
}

/** The environments of the sources. The first is followed at once, and any other once it is asked for. */
export class FollowedEnvironments {
  /** Empty unless there are several. */
  readonly names: readonly string[];
  readonly first: FollowedEnvironment;
  /** Rejects if following any environment meets a bug, and resolves after `stop`. */
  readonly done: Promise<unknown>;
  readonly #options: OpenOptions;
  readonly #followed = new Map<string | undefined, Promise<FollowedEnvironment>>();
  readonly #events = new EventEmitter();

  constructor(options: OpenOptions, { names, opened }: FirstEnvironment) {
    this.#options = options;
    this.names = names;
    this.done = once(this.#events, 'stop');
    this.first = this.#follow(opened, names[0]);
    this.#followed.set(names[0], Promise.resolve(this.first));
  }

  /** Rejects if the environment does not load. The next call then tries again. */
  async get(name = this.first.name): Promise<FollowedEnvironment> {
    const followed = this.#followed.get(name) ?? this.#open(name);
    this.#followed.set(name, followed);
    followed.catch(() => this.#followed.delete(name));
    return followed;
  }

  /** Calls the listener when an environment other than the first has changed. */
  onOtherChange(listener: () => void): () => void {
    this.#events.on('change', listener);
    return () => this.#events.off('change', listener);
  }

  async stop(): Promise<void> {
    const settled = await Promise.allSettled(this.#followed.values());
    const followed = settled.flatMap((each) => (each.status === 'fulfilled' ? [each.value] : []));
    await Promise.all(followed.map(({ following }) => following.stop()));
    this.#events.emit('stop');
  }

  async #open(name: string | undefined): Promise<FollowedEnvironment> {
    if (name === undefined || !this.names.includes(name)) {
      throw new UserError(`The environment "${name}" is not among those that are followed.`, {
        code: 'usage',
      });
    }
    const followed = this.#follow(await openGraph(this.#optionsFor(name)), name);
    const announce = (): void => void this.#events.emit('change');
    followed.opened.graph.subscribe(announce);
    followed.following.subscribe(announce);
    return followed;
  }

  #follow(opened: OpenGraph, name: string | undefined): FollowedEnvironment {
    const following = followGraph(opened, this.#optionsFor(name));
    following.done.catch((bug: unknown) => {
      if (this.#events.listenerCount('error') > 0) this.#events.emit('error', bug);
    });
    const isOnly = name === undefined && this.#options.sources.environment === undefined;
    return { name, opened, following, check: repeatableCheck(opened, isOnly) };
  }

  #optionsFor(environment = this.#options.sources.environment): OpenOptions {
    return { ...this.#options, sources: { ...this.#options.sources, environment } };
  }
}
