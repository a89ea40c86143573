import { hasReason } from '../cluster/errors.js';
import { type Address, addressKey } from '../ledger/address.js';
import type { Entry } from '../ledger/format.js';
import type { Session } from '../ledger/session.js';
import { concurrently } from '../objects/concurrency.js';
import { stringAt, valueAt } from '../objects/data.js';
import type { Problem } from '../objects/errors.js';
import { type KubeObject, nameOf } from '../objects/object.js';
import type { DesiredResource } from './desired.js';

const AUTOSCALER = { apiVersion: 'autoscaling/v2', kind: 'HorizontalPodAutoscaler' } as const;

/** Knows which objects have their replicas set by an autoscaler, once the sources are applied. */
export class Autoscalers {
  readonly warnings: Problem[] = [];
  readonly #scaled = new Set<string>();

  /** Looks only in namespaces where one of `resources` is live and has replicas. */
  static async find(
    session: Session,
    resources: readonly DesiredResource[],
    live: ReadonlyMap<string, KubeObject>,
    listed: ReadonlyMap<string, Entry>,
  ): Promise<Autoscalers> {
    const autoscalers = new Autoscalers();
    const places = new Map<string, Address>();
    for (const { key, address, object } of resources) {
      if (address.kind === AUTOSCALER.kind) autoscalers.#add(address, object);
      const hasReplicas = valueAt(live.get(key), ['spec', 'replicas']) !== undefined;
      if (hasReplicas && address.namespace) places.set(`${address.cluster}:${address.namespace}`, address);
    }
    await concurrently(places.values(), (place) => autoscalers.#addLive(session, place, listed));
    return autoscalers;
  }

  scales(address: Address): boolean {
    return this.#scaled.has(addressKey({ ...address, group: '' }));
  }

  /**
   * The app's own autoscalers count as their source has them, so one that is about to be pruned does not.
   * Labels cannot tell which those are: an operator such as KEDA copies them to the autoscalers that it makes.
   */
  async #addLive({ clusters }: Session, place: Address, listed: ReadonlyMap<string, Entry>): Promise<void> {
    try {
      const cluster = await clusters.get(place.cluster);
      const { items } = await cluster.list(AUTOSCALER, { namespace: place.namespace });
      for (const item of items) {
        const key = addressKey({ ...place, group: 'autoscaling', kind: item.kind, name: nameOf(item) });
        if (!listed.has(key)) this.#add(place, item);
      }
    } catch (error) {
      if (!hasReason(error, 'Forbidden', 'UnknownKind')) throw error;
      this.warnings.push({
        severity: 'warning',
        code: 'up/autoscalers-unread',
        message: `The autoscalers in namespace ${place.namespace} cannot be read, so replicas are set as the source has them.`,
        next: 'Leave spec.replicas out of workloads that are autoscaled.',
      });
    }
  }

  /** `scaleTargetRef.apiVersion` is optional, so the group plays no part. */
  #add({ cluster, namespace }: Address, autoscaler: KubeObject): void {
    const kind = stringAt(autoscaler, ['spec', 'scaleTargetRef', 'kind']) ?? '';
    const name = stringAt(autoscaler, ['spec', 'scaleTargetRef', 'name']) ?? '';
    this.#scaled.add(addressKey({ cluster, namespace, group: '', kind, name }));
  }
}
