import { stripVTControlCharacters } from 'node:util';
import { listAt, stringAt } from '../../objects/data.js';
import type { KubeObject } from '../../objects/object.js';
import { SecretValues } from '../../objects/secret-values.js';
import { containerSpecs } from '../containers.js';
import { hasReason } from '../errors.js';
import type { ClusterReader } from '../types.js';

/** What is left once escape sequences are gone. Tabs and line breaks stay. */
const CONTROL_CHARACTERS = /(?![\t\n])\p{Cc}/gu;

export type Redact = (text: string) => string;

/** Makes what a Pod has written safe to show: it strips control sequences and masks the values of Secrets. */
export class Redactor {
  readonly #values = new SecretValues();
  readonly #readSecrets: () => Promise<readonly KubeObject[]>;
  readonly #learntFromPods = new Map<string | undefined, Promise<void>>();
  #learnt?: Promise<void>;

  /** `readSecrets` gives the Secrets to mask besides those that a Pod names. It is called when first needed. */
  constructor(readSecrets: () => Promise<readonly KubeObject[]> = async () => []) {
    this.#readSecrets = readSecrets;
  }

  /** Reads those Secrets again. Their earlier values stay masked. */
  refresh(): Promise<void> {
    this.#learnt = this.#readSecrets().then((secrets) => this.#values.learnFrom(secrets));
    return this.#learnt;
  }

  async forPod(cluster: ClusterReader, pod: KubeObject): Promise<Redact> {
    const { uid } = pod.metadata;
    if (!this.#learntFromPods.has(uid)) this.#learntFromPods.set(uid, this.#learnFromPod(cluster, pod));
    await Promise.all([this.#learnt ?? this.refresh(), this.#learntFromPods.get(uid)]);
    // Stripping comes first, so that a colour in the middle of a value cannot keep it from being masked.
    return (text) => this.#values.mask(stripVTControlCharacters(text).replace(CONTROL_CHARACTERS, ''));
  }

  async #learnFromPod(cluster: ClusterReader, pod: KubeObject): Promise<void> {
    const { namespace } = pod.metadata;
    for (const name of secretsNamedBy(pod)) {
      try {
        this.#values.learnFrom(await cluster.get({ apiVersion: 'v1', kind: 'Secret', namespace, name }));
      } catch (error) {
        if (!hasReason(error, 'Forbidden')) throw error;
      }
    }
  }
}

function secretsNamedBy(pod: KubeObject): Set<string> {
  const inContainers = containerSpecs(pod).flatMap((container) => [
    ...listAt(container, ['env']).map((entry) => stringAt(entry, ['valueFrom', 'secretKeyRef', 'name'])),
    ...listAt(container, ['envFrom']).map((source) => stringAt(source, ['secretRef', 'name'])),
  ]);
  const inVolumes = listAt(pod, ['spec', 'volumes']).flatMap((volume) => [
    stringAt(volume, ['secret', 'secretName']),
    ...listAt(volume, ['projected', 'sources']).map((source) => stringAt(source, ['secret', 'name'])),
  ]);
  return new Set([...inContainers, ...inVolumes].flatMap((name) => name || []));
}
