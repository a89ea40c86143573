import { isDeepStrictEqual } from 'node:util';
import { UserError } from '../../objects/errors.js';
import { identityOf, keyOf } from '../../objects/identity.js';
import { nameOf, type SourcedObject } from '../../objects/object.js';
import { DEFAULT_NAMESPACE, Scopes } from '../../objects/scope.js';
import { merge } from '../merge.js';
import type { RenderContext, Rendered, SourceFault } from '../types.js';
import { NotAvailable, unseenOf } from '../unseen.js';
import { application } from './argo/application.js';
import { applicationSet } from './argo/application-set.js';
import { helmRelease } from './flux/helm-release.js';
import { kustomization } from './flux/kustomization.js';
import { type FollowedType, followedType } from './recognise.js';
import type { Controller, Reference, Scope } from './types.js';

const CONTROLLERS: Readonly<Record<FollowedType, Controller>> = {
  'kustomize.toolkit.fluxcd.io/Kustomization': kustomization,
  'helm.toolkit.fluxcd.io/HelmRelease': helmRelease,
  'argoproj.io/Application': application,
  'argoproj.io/ApplicationSet': applicationSet,
};

/** Objects that lead to ever new ones, as a name prefix in a loop does, are stopped here. */
const MAX_DEPTH = 16;
/** Several owners commonly declare these, each in its own way. */
const SHARED_KINDS = new Set(['Namespace', 'CustomResourceDefinition']);

export interface FollowOptions {
  /** Give the objects for this other cluster, in place of those for the cluster that the sources go to. */
  destination?: string;
  /** See `Scope.isProbe`. */
  isProbe?: boolean;
}

export interface Followed extends Rendered {
  /** The user's folders that were led to, each with the object that names it. */
  folders: { folder: string; by: SourcedObject }[];
  /** The other clusters that objects are applied to. */
  destinations: string[];
}

/** An object in the cluster that it would be applied to. */
interface Placed {
  source: SourcedObject;
  destination?: string;
  /** How many Flux or Argo CD objects lead from the sources to it. */
  depth: number;
  /** The Flux and Argo CD objects that it would apply. */
  children: Placed[];
}

/** Adds what Flux and Argo CD would apply for these objects, and for those that they lead to in turn. */
export function follow(
  objects: readonly SourcedObject[],
  context: RenderContext,
  options: FollowOptions,
): Promise<Followed> {
  return new Follower(context, options).run(objects);
}

class Follower {
  readonly #scopes = new Scopes();
  readonly #placed: Placed[] = [];
  readonly #byKey = new Map<string, Placed>();
  /** For lookups by reference, which has no API group. */
  readonly #byName = new Map<string, SourcedObject>();
  readonly #parts: Rendered[] = [];
  readonly #folders: Followed['folders'] = [];
  readonly #destinations = new Set<string>();
  readonly #namespace: string;
  #pending: Placed[] = [];

  constructor(
    private readonly context: RenderContext,
    private readonly options: FollowOptions,
  ) {
    this.#namespace = context.namespace ?? context.fallbackNamespace ?? DEFAULT_NAMESPACE;
  }

  async run(objects: readonly SourcedObject[]): Promise<Followed> {
    this.#learn(objects);
    for (const source of objects) this.#add({ source, depth: 0, children: [] });
    while (this.#pending.length > 0) await this.#renderWave(this.#takeWave());
    const { destination, isProbe } = this.options;
    const faults = destination === undefined ? cycleFaults(this.#placed) : [];
    const own = this.#placed.filter((each) => each.destination === destination || isProbe);
    const {
      objects: _none,
      resources: _noResources,
      apps: _releases,
      ...rest
    } = merge([...this.#parts, { objects: [], faults }]);
    return {
      ...rest,
      objects: own.map(({ source }) => (controllerOf(source) ? { ...source, isFollowed: true } : source)),
      folders: this.#folders,
      destinations: [...this.#destinations].sort(),
    };
  }

  /** Those whose inputs are known go first. Charts go last, since they are told which CRDs there are. */
  #takeWave(): Placed[] {
    const isReady = ({ source }: Placed): boolean =>
      (controllerOf(source)?.needs?.(source.object) ?? []).every((need) => this.#find(need));
    const others = this.#pending.filter(({ source }) => controllerOf(source) !== helmRelease);
    const choices = [others.filter(isReady), others, this.#pending.filter(isReady)];
    const wave = new Set(choices.find((choice) => choice.length > 0) ?? this.#pending);
    this.#pending = this.#pending.filter((each) => !wave.has(each));
    return [...wave];
  }

  async #renderWave(wave: readonly Placed[]): Promise<void> {
    const results = await Promise.all(
      wave.map(async (parent) => ({ parent, ...(await this.#render(parent)) })),
    );
    for (const { rendered } of results) this.#learn(rendered.objects);
    for (const { parent, rendered, destination } of results) {
      const finished =
        controllerOf(parent.source)?.finish?.(parent.source, rendered, this.#scopeOf(parent, destination)) ??
        rendered;
      this.#learn(finished.objects);
      for (const source of finished.objects) {
        Object.assign(source, { appliedBy: parent.source });
        this.#place({ source, destination, depth: parent.depth + 1, children: [] }, parent);
      }
      for (const unseen of finished.unseen ?? []) unseen.owner = parent.source;
      // A fault belongs to the environment that holds its object.
      const faults = finished.faults?.filter(
        ({ source }) =>
          (source === parent.source ? parent.destination : destination) === this.options.destination,
      );
      const isOwn = destination === this.options.destination;
      this.#parts.push({ ...(isOwn && finished), objects: [], faults, inputs: finished.inputs });
    }
  }

  async #render(parent: Placed): Promise<{ rendered: Rendered; destination?: string }> {
    const { source } = parent;
    const controller = controllerOf(source);
    const destination = controller?.destination?.(source.object) ?? parent.destination;
    if (destination !== undefined) this.#destinations.add(destination);
    if (!controller) return { rendered: { objects: [] } };
    try {
      if (parent.depth >= MAX_DEPTH) throw tooDeep();
      return { rendered: await controller.render(source, this.#scopeOf(parent, destination)), destination };
    } catch (error) {
      // Printing must not go on without the Secrets that it was asked for.
      if (!(error instanceof UserError) || error.code === 'sops/undecryptable') throw error;
      return { rendered: notRendered(source, controller, error), destination };
    }
  }

  #scopeOf({ source }: Placed, destination: string | undefined): Scope {
    const isPrinted = this.context.purpose === 'print' && destination === this.options.destination;
    return {
      context: {
        ...this.context,
        purpose: isPrinted ? 'print' : 'inspect',
        target: destination ? undefined : this.context.target,
      },
      isProbe: this.options.isProbe ?? false,
      all: (kind) => this.#placed.flatMap((each) => (each.source.object.kind === kind ? each.source : [])),
      find: (reference) => this.#find(reference),
      leadsTo: (folder) => this.#folders.push({ folder, by: source }),
    };
  }

  #learn(objects: readonly SourcedObject[]): void {
    for (const source of objects) {
      const { object } = source;
      this.#scopes.learnFrom(object);
      this.#byName.set(
        `${object.metadata.namespace || this.#namespace}/${object.kind}/${nameOf(object)}`,
        source,
      );
    }
  }

  #find({ kind, name, namespace }: Reference): SourcedObject | undefined {
    return this.#byName.get(`${namespace || this.#namespace}/${kind}/${name}`);
  }

  /** An object that is reached twice, as all of Flux's bootstrap folder is, counts once. */
  #place(placed: Placed, parent: Placed): void {
    const { source } = placed;
    const earlier =
      source.object.metadata.name === undefined ? undefined : this.#byKey.get(this.#keyOf(placed));
    if (controllerOf(source)) parent.children.push(earlier ?? placed);
    if (earlier && isDeepStrictEqual(earlier.source.object, source.object)) return;
    if (earlier?.depth === 0 && earlier.source.origin.file === source.origin.file) {
      // Flux has patched an object of the sources, or filled in its variables.
      earlier.source = source;
    } else if (!earlier || !SHARED_KINDS.has(source.object.kind)) {
      this.#add(placed);
    }
  }

  #add(placed: Placed): void {
    const key = this.#keyOf(placed);
    this.#placed.push(placed);
    if (this.#byKey.has(key)) return;
    this.#byKey.set(key, placed);
    if (controllerOf(placed.source)) this.#pending.push(placed);
  }

  #keyOf({ source, destination = '' }: Placed): string {
    return `${destination} ${keyOf(identityOf(source.object, this.#scopes, this.#namespace))}`;
  }
}

function controllerOf({ object }: SourcedObject): Controller | undefined {
  const type = followedType(object);
  return type && CONTROLLERS[type];
}

/** A failure is a finding, and what the object would have applied is unseen either way. */
function notRendered(source: SourcedObject, controller: Controller, error: UserError): Rendered {
  const what = `The ${source.object.kind} "${nameOf(source.object)}"`;
  const expectation = { ...controller.expect(source), what, at: source.origin };
  if (error instanceof NotAvailable) return { objects: [], unseen: [unseenOf(expectation, error)] };
  const faults = error.problems.map((problem): SourceFault => ({ ...problem, source, field: ['spec'] }));
  // A path that does not exist holds nothing, so it explains no missing object.
  const unseen =
    error.code === 'gitops/missing-path'
      ? []
      : [unseenOf(expectation, { message: 'Its error is reported.' })];
  return { objects: [], faults, unseen };
}

function tooDeep(): UserError {
  return new UserError(
    `More than ${MAX_DEPTH} Flux or Argo CD objects lead to this one, each through the next.`,
    {
      code: 'gitops/cycle',
      next: 'Look for a path that leads back to its own folder under a new name.',
    },
  );
}

/**
 * Two Kustomizations that apply each other fight over their objects. One that applies itself is how Flux
 * starts.
 */
function cycleFaults(all: readonly Placed[]): SourceFault[] {
  const faults: SourceFault[] = [];
  const done = new Set<Placed>();

  function visit(placed: Placed, trail: readonly Placed[]): void {
    if (done.has(placed) || controllerOf(placed.source) !== kustomization) return;
    for (const child of placed.children) {
      if (child === placed) continue;
      if (!trail.includes(child)) {
        visit(child, [...trail, placed]);
        continue;
      }
      const names = [...trail.slice(trail.indexOf(child)), placed, child].map(({ source }) =>
        nameOf(source.object),
      );
      faults.push({
        source: placed.source,
        field: ['spec', 'path'],
        severity: 'error',
        code: 'gitops/cycle',
        message: `These Kustomizations apply each other in a circle: ${names.join(' → ')}.`,
        next: 'Keep each Kustomization out of the folders that it leads to.',
      });
    }
    done.add(placed);
  }

  for (const placed of all) visit(placed, []);
  return faults;
}
