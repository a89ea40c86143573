import { ClusterError, hasReason } from '../../cluster/errors.js';
import { stringAt } from '../../objects/data.js';
import { messageOf, type Problem } from '../../objects/errors.js';
import { type KubeObject, originOf } from '../../objects/object.js';
import { addressKey, describeAddress, isDefinition, namespaceAddress } from '../address.js';
import { problemWith } from '../errors.js';
import { parseFieldPath } from '../field-path.js';
import { withLatest } from '../live.js';
import { overwrite } from '../overwrite.js';
import type { Clusters } from '../session.js';
import type { Target } from '../target.js';

export type Trial =
  | { outcome: 'accepted'; result: KubeObject }
  /** The server cannot tell until something else in the same plan has been applied. */
  | { outcome: 'unjudged' }
  | { outcome: 'immutable'; fields: string[] }
  | { outcome: 'refused'; problem: Problem };

/** How the API server words its refusals to change a field, from Services to StatefulSets. */
const IMMUTABLE = /immutable|may not change|cannot change|may not be changed|updates to .* are forbidden/i;

/** A field that does not fit the schema is named only in the message. What follows a `[` there is no path. */
const MISFIT_FIELD = /\s\.([\w.-]+)\S*: /;

/** Asks the server what it would make of an object. */
export class DryRun {
  /** What the server remarks on: deprecated APIs, Pod security. */
  readonly warnings: Problem[] = [];
  readonly #clusters: Clusters;
  readonly #newKeys: ReadonlySet<string>;
  readonly #newNames: ReadonlySet<string>;
  readonly #redefinedKinds = new Set<string>();

  /** `created` do not exist yet, and `changed` may be about to change. */
  constructor(clusters: Clusters, created: readonly Pick<Target, 'address'>[], changed: readonly Target[]) {
    this.#clusters = clusters;
    this.#newKeys = new Set(created.map(({ address }) => addressKey(address)));
    this.#newNames = new Set(created.map(({ address }) => address.name));
    for (const { object } of changed.filter(({ address }) => isDefinition(address))) {
      const kind = stringAt(object, ['spec', 'names', 'kind']);
      this.#redefinedKinds.add(`${stringAt(object, ['spec', 'group'])}/${kind}`);
    }
  }

  async of(target: Target, object: KubeObject): Promise<Trial> {
    const { address } = target;
    if (this.#newKeys.has(addressKey(namespaceAddress(address.namespace, address.cluster)))) {
      return this.#checkKind(target);
    }
    try {
      const cluster = await this.#clusters.get(address.cluster);
      const onWarning = (text: string): void => this.#noteWarning(target, text);
      const options = { dryRun: true, onWarning };
      const overwriteLatest = (latest: KubeObject): Promise<KubeObject> =>
        overwrite(cluster, object, latest, options);
      const overwritten = target.handling.overwrite
        ? await withLatest(cluster, address, overwriteLatest)
        : undefined;
      return {
        outcome: 'accepted',
        result: overwritten ?? (await cluster.apply(object, { ...options, force: true })),
      };
    } catch (error) {
      return this.#explain(target, error);
    }
  }

  /** Nothing can be tried in a namespace that is not there, but a kind that the cluster lacks still shows. */
  async #checkKind(target: Target): Promise<Trial> {
    const discovery = await (await this.#clusters.get(target.address.cluster)).discover();
    try {
      discovery.require(target.address);
      return { outcome: 'unjudged' };
    } catch (error) {
      return this.#explain(target, error);
    }
  }

  #noteWarning({ address, source }: Target, text: string): void {
    const message = `The server warns of ${describeAddress(address)}: ${text}`;
    this.warnings.push({ severity: 'warning', code: 'up/server-warning', message, at: source.origin });
  }

  #explain({ address, source }: Target, error: unknown): Trial {
    if (hasReason(error, 'Unreachable', 'Unauthorized')) throw error;
    if (this.#redefinedKinds.has(`${address.group}/${address.kind}`)) return { outcome: 'unjudged' };
    if (this.#missesNewObject(error)) return { outcome: 'unjudged' };
    const causes = error instanceof ClusterError ? error.causes : [];
    if (causes.length > 0 && causes.every(({ message = '' }) => IMMUTABLE.test(message))) {
      return { outcome: 'immutable', fields: [...new Set(causes.map(({ field = 'spec' }) => field))] };
    }
    const field = causes[0]?.field ?? MISFIT_FIELD.exec(messageOf(error))?.[1] ?? '';
    const at = originOf(source, parseFieldPath(field));
    return { outcome: 'refused', problem: problemWith(address, 'apply', error, at) };
  }

  /** Admission looks some references up: a Pod's ServiceAccount and PriorityClass, a binding's Role. */
  #missesNewObject(error: unknown): boolean {
    if (!hasReason(error, 'Forbidden', 'NotFound')) return false;
    const [, quoted, bare] = /"([^"]+)" not found|with name (\S+) was found/.exec(error.message) ?? [];
    return this.#newNames.has(quoted ?? bare ?? '');
  }
}
