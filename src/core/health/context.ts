import { hasReason } from '../cluster/errors.js';
import { eventsAbout, reasonOf } from '../cluster/events.js';
import type { ClusterReader } from '../cluster/types.js';
import { memoised } from '../objects/collections.js';
import { isMap, listAt, stringAt, valueAt } from '../objects/data.js';
import { groupOf, type KubeObject } from '../objects/object.js';
import { groupKindOf, type HealthContext } from './status.js';

const STORAGE_CLASS = { apiVersion: 'storage.k8s.io/v1', kind: 'StorageClass' };
const CRD = { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' };

/** A schema with one of these in its status describes a kind whose controller reports progress. */
const PROGRESS_FIELDS = ['conditions', 'observedGeneration', 'phase'];

/** These are configuration. Their definitions declare a status that a default installation does not write. */
const KINDS_WITHOUT_STATUS = [
  /\.istio\.io\//,
  /^cilium\.io\/Cilium(Clusterwide)?NetworkPolicy$/,
  /^monitoring\.coreos\.com\/(ServiceMonitor|PodMonitor|Probe|PrometheusRule|ScrapeConfig|AlertmanagerConfig)$/,
  /^gateway\.networking\.k8s\.io\/\w+(Route|Policy)$/,
];

/** Reads what the health rules need to know besides the object. Each StorageClass and CRD is read once. */
export class HealthContexts {
  readonly #cluster: ClusterReader;
  readonly #storageClass = memoised((name: string) => this.#cluster.get({ ...STORAGE_CLASS, name }));
  readonly #definition = memoised((name: string) => this.#cluster.get({ ...CRD, name }));

  constructor(cluster: ClusterReader) {
    this.#cluster = cluster;
  }

  async of(object: KubeObject): Promise<HealthContext> {
    if (groupKindOf(object) === '/PersistentVolumeClaim') {
      return { volumeBinding: await this.#volumeBinding(object) };
    }
    return { firstStatus: await this.#firstStatus(object) };
  }

  async #volumeBinding(claim: KubeObject): Promise<HealthContext['volumeBinding']> {
    const className = stringAt(claim, ['spec', 'storageClassName']);
    if (!className || stringAt(claim, ['status', 'phase']) !== 'Pending') return undefined;
    try {
      const storageClass = await this.#storageClass(className);
      if (!storageClass) return 'no-such-class';
      return storageClass.volumeBindingMode === 'WaitForFirstConsumer' ? 'WaitForFirstConsumer' : 'Immediate';
    } catch (error) {
      if (!hasReason(error, 'Forbidden')) throw error;
      return this.#volumeBindingByEvents(claim);
    }
  }

  /** A user who is confined to a namespace cannot read a StorageClass, but the claim's Events tell its mode. */
  async #volumeBindingByEvents(claim: KubeObject): Promise<HealthContext['volumeBinding']> {
    try {
      const reasons = (await eventsAbout(this.#cluster, claim)).map(reasonOf);
      return reasons.includes('WaitForFirstConsumer') ? 'WaitForFirstConsumer' : 'Immediate';
    } catch (error) {
      if (!hasReason(error, 'Forbidden')) throw error;
      return 'unreadable';
    }
  }

  async #firstStatus(object: KubeObject): Promise<HealthContext['firstStatus']> {
    const group = groupOf(object.apiVersion);
    const hasStatus = isMap(object.status) && Object.keys(object.status).length > 0;
    // The group of a custom resource always has a dot.
    if (hasStatus || !group.includes('.')) return undefined;
    if (KINDS_WITHOUT_STATUS.some((kinds) => kinds.test(groupKindOf(object)))) return undefined;
    const resource = (await this.#cluster.discover()).find(object);
    if (!resource?.hasStatus) return undefined;
    try {
      const definition = await this.#definition(`${resource.plural}.${group}`);
      if (!definition) return undefined;
      return declaresProgress(definition, object) ? 'expected' : 'possible';
    } catch (error) {
      if (!hasReason(error, 'Forbidden')) throw error;
      return 'possible';
    }
  }
}

function declaresProgress(definition: KubeObject, { apiVersion }: KubeObject): boolean {
  const version = listAt(definition, ['spec', 'versions']).find((each) =>
    apiVersion.endsWith(`/${stringAt(each, ['name'])}`),
  );
  const fields = valueAt(version, ['schema', 'openAPIV3Schema', 'properties', 'status', 'properties']);
  return PROGRESS_FIELDS.some((field) => valueAt(fields, [field]) !== undefined);
}
