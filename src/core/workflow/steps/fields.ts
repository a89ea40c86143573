import type { Field } from '../../oam/application/field.js';
import { parseDuration } from '../../objects/duration.js';
import { HOME_CLUSTER } from '../../objects/resource.js';
import { didYouMean } from '../../objects/suggest.js';
import type { KnownClusters } from '../clusters.js';

/** A timer cannot run for much more than 24 days. */
const MAX_HOURS = 500;

export function readDuration(field: Field): number | undefined {
  const text = field.text();
  if (!text) return undefined;
  const milliseconds = parseDuration(text);
  if (milliseconds !== undefined && milliseconds <= MAX_HOURS * 3_600_000) return milliseconds;
  field.reject(
    `must be a duration of at most ${MAX_HOURS}h, but is "${text}"`,
    'Write one such as 90s or 1h30m.',
  );
  return undefined;
}

export function readCluster(field: Field, { names, resolve }: KnownClusters): string {
  const name = field.text() || HOME_CLUSTER;
  if (names && !names.includes(name)) {
    const next = didYouMean(name, names) ?? `The clusters are ${names.join(', ')}.`;
    field.reject(`is "${name}", which is no context of the kubeconfig`, next);
  }
  return resolve(name);
}
