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
  readonly #reads = new Map<string, Promise<void>>();

  /** `readSecrets` gives the Secrets to mask besides those that a Pod names. It is called when first needed. */
  constructor(readSecrets: () => Promise<readonly KubeObject[]> = async () => []) {
    this.#readSecrets = readSecrets;
  }

  /** Reads those Secrets again. Their earlier values stay masked. */
  async refresh(): Promise<void> {
    this.#values.learnFrom(await this.#readSecrets());
  }

  async forPod(cluster: ClusterReader, pod: KubeObject): Promise<Redact> {
    await Promise.all([
      this.#once('given', () => this.refresh()),
      this.#once(`pod ${pod.metadata.uid}`, () => this.#learnFromPod(cluster, pod)),
    ]);
    // Stripping comes first, so that a colour in the middle of a value cannot keep it from being masked.
    return (text) => this.#values.mask(stripVTControlCharacters(text).replace(CONTROL_CHARACTERS, ''));
  }

  /** A read that fails is tried again by the next caller. */
  #once(key: string, read: () => Promise<void>): Promise<void> {
    const result =
      this.#reads.get(key) ??
      read().catch((error: unknown) => {
        this.#reads.delete(key);
        throw error;
      });
    this.#reads.set(key, result);
    return result;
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
