import { groupOf } from '../objects/object.js';
import { Scopes } from '../objects/scope.js';
import { didYouMean } from '../objects/suggest.js';
import { ClusterError } from './errors.js';
import type { ObjectType } from './types.js';

/** One kind, at one version, that a cluster serves. */
export interface ApiResource extends ObjectType {
  readonly group: string;
  readonly plural: string;
  readonly namespaced: boolean;
  readonly verbs: readonly string[];
  /** Whether it has the `status` subresource, to which controllers write. */
  readonly hasStatus?: boolean;
}

/** What a cluster serves. */
export class Discovery {
  /** Each kind once, at the version that the cluster prefers. */
  readonly resources: readonly ApiResource[];
  /** API versions that are registered but do not answer, such as that of a dead metrics server. */
  readonly unavailable: readonly string[];
  readonly #byVersion = new Map<string, ApiResource>();
  readonly #preferred = new Map<string, ApiResource>();

  /** Within a group, `served` holds the preferred version first. */
  constructor(served: readonly ApiResource[], unavailable: readonly string[]) {
    for (const resource of served) {
      this.#byVersion.set(`${resource.apiVersion}/${resource.kind}`, resource);
      const key = `${resource.group}/${resource.kind}`;
      if (!this.#preferred.has(key)) this.#preferred.set(key, resource);
    }
    this.resources = [...this.#preferred.values()];
    this.unavailable = unavailable;
  }

  find({ apiVersion, kind }: ObjectType): ApiResource | undefined {
    return this.#byVersion.get(`${apiVersion}/${kind}`);
  }

  preferred(group: string, kind: string): ApiResource | undefined {
    return this.#preferred.get(`${group}/${kind}`);
  }

  /** Like `find`, but throws an error that says what the cluster has instead. */
  require(type: ObjectType): ApiResource {
    const resource = this.find(type);
    if (resource) return resource;
    if (this.unavailable.includes(type.apiVersion)) {
      throw new ClusterError(`The cluster's ${type.apiVersion} API is not answering.`, {
        code: 'cluster/unavailable',
        reason: 'ServiceUnavailable',
        next: 'See why with `kubectl get apiservices`.',
      });
    }
    throw new ClusterError(`The cluster has no kind ${type.kind} in ${type.apiVersion}.`, {
      code: 'cluster/unknown-kind',
      reason: 'UnknownKind',
      next: this.#alternativeTo(type) ?? 'Install its CustomResourceDefinition first.',
    });
  }

  /** Teaches `scopes` which of the cluster's kinds have no namespace. */
  scopes(scopes: Scopes = new Scopes()): Scopes {
    for (const { group, kind, namespaced } of this.resources) scopes.declare(group, kind, !namespaced);
    return scopes;
  }

  #alternativeTo({ apiVersion, kind }: ObjectType): string | undefined {
    const group = groupOf(apiVersion);
    const moved = this.preferred(group, kind) ?? this.resources.find((resource) => resource.kind === kind);
    if (moved) return `It serves ${kind} as ${moved.apiVersion}.`;
    const siblings = this.resources.filter((resource) => resource.group === group);
    const siblingKinds = siblings.map((resource) => resource.kind);
    return didYouMean(kind, siblingKinds);
  }
}
