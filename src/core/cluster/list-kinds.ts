import pLimit from 'p-limit';
import type { KubeObject } from '../objects/object.js';
import { withoutSecrets } from '../objects/secrets.js';
import type { ApiResource, Discovery } from './discovery.js';
import { ClusterError } from './errors.js';
import type { ClusterReader, ObjectList } from './types.js';

export interface ListKindsOptions {
  /** Default: all, or the context's own for a user who may not list across namespaces. */
  namespaces?: readonly string[];
  /** Default: every kind that can be listed. */
  kinds?: readonly { group: string; kind: string }[];
  signal?: AbortSignal;
  onProgress?: (progress: ListProgress) => void;
}

export interface ListProgress {
  /** Counted in kinds, as is `total`. */
  done: number;
  total: number;
  objects: number;
}

export interface NamespaceList extends ObjectList {
  /** Empty for all namespaces. */
  namespace: string;
}

/** What could be read of one kind. */
export interface ListedKind {
  resource: ApiResource;
  lists: NamespaceList[];
  /** Why less was read than was asked for. */
  gap?: 'forbidden' | 'unavailable';
}

/** What a cluster served, and what was read of it. */
export interface Snapshot {
  discovery: Discovery;
  listed: readonly ListedKind[];
}

const CONCURRENT_KINDS = 16;
/** One failing API must not hold up the rest for long. */
const RETRY_MS = 5000;

/** Events and metrics are numerous and short-lived, and no other object refers to them. */
const TRANSIENT_KINDS = new Set([
  '/Event',
  'events.k8s.io/Event',
  '/ComponentStatus',
  'metrics.k8s.io/NodeMetrics',
  'metrics.k8s.io/PodMetrics',
]);

export function kindsToList(discovery: Discovery, { kinds }: ListKindsOptions): ApiResource[] {
  const requested = kinds && new Set(kinds.map(({ group, kind }) => `${group}/${kind}`));
  return discovery.resources.filter(({ group, kind, verbs }) => {
    const key = `${group}/${kind}`;
    return verbs.includes('list') && (requested ? requested.has(key) : !TRANSIENT_KINDS.has(key));
  });
}

/** Lists the kinds side by side. One that is forbidden or does not answer leaves a gap, and is no error. */
export async function listKinds(
  reader: ClusterReader,
  resources: readonly ApiResource[],
  options: ListKindsOptions,
): Promise<ListedKind[]> {
  const progress = { done: 0, total: resources.length, objects: 0 };
  const limit = pLimit(CONCURRENT_KINDS);
  try {
    return await limit.map(resources, async (resource) => {
      const listedKind = await listKind(reader, resource, options);
      progress.done++;
      for (const { items } of listedKind.lists) progress.objects += items.length;
      options.onProgress?.({ ...progress });
      return listedKind;
    });
  } finally {
    limit.clearQueue();
  }
}

async function listKind(
  reader: ClusterReader,
  resource: ApiResource,
  { namespaces, signal }: ListKindsOptions,
): Promise<ListedKind> {
  const listedKind: ListedKind = { resource, lists: [] };
  async function read(namespace: string): Promise<void> {
    try {
      const { items, resourceVersion } = await reader.list(resource, {
        namespace,
        signal,
        retryMs: RETRY_MS,
      });
      listedKind.lists.push({ namespace, items: items.map(sanitised), resourceVersion });
    } catch (error) {
      const status = error instanceof ClusterError ? error.status : undefined;
      // With no reply, or with bad credentials, every other kind would fail too.
      if (status === undefined || status === 401) throw error;
      listedKind.gap = status === 403 ? 'forbidden' : 'unavailable';
    }
  }

  if (resource.namespaced && namespaces) {
    for (const namespace of new Set(namespaces)) await read(namespace);
  } else {
    await read('');
    if (resource.namespaced && listedKind.gap === 'forbidden') await read(reader.namespace);
  }
  return listedKind;
}

/** Drops a live object's Secret values, and its managedFields, which make up half of its size. */
export function sanitised(object: KubeObject): KubeObject {
  const { managedFields: _managedFields, ...metadata } = object.metadata;
  return withoutSecrets({ ...object, metadata });
}
