import type { ListProgress } from '../cluster/list-kinds.js';
import type { ClusterReader } from '../cluster/types.js';
import { UserError } from '../objects/errors.js';
import type { LiveCluster } from '../sources/live.js';

export interface LiveOptions {
  kubeconfig?: string;
  /** Default: the current context. Several give a federated graph. */
  contexts?: readonly string[];
  signal?: AbortSignal;
  onProgress?: (context: string, progress: ListProgress) => void;
}

export interface OpenCluster {
  /** What its ids start with. Absent unless there are several clusters. */
  name?: string;
  reader: ClusterReader;
  /** The namespaces that were asked for; absent for all. */
  namespaces?: readonly string[];
  live: LiveCluster;
}

export async function connectAll({
  kubeconfig,
  contexts = [],
  signal,
}: LiveOptions): Promise<ClusterReader[]> {
  const { connectReader } = await import('../cluster/connect.js');
  const names = contexts.length > 0 ? [...new Set(contexts)] : [undefined];
  return Promise.all(names.map((context) => connectReader({ kubeconfig, context, signal })));
}

export async function readClusters(
  readers: readonly ClusterReader[],
  namespaces: readonly string[] | undefined,
  { signal, onProgress }: LiveOptions = {},
): Promise<OpenCluster[]> {
  if (readers.length === 0) return [];
  const names = readers.length > 1 ? clusterNames(readers.map(({ context }) => context)) : [];
  const { readLive } = await import('../sources/live.js');
  return Promise.all(
    readers.map(async (reader, index) => {
      const report = (progress: ListProgress): void => onProgress?.(reader.context, progress);
      const live = await readLive(reader, { namespaces, signal, onProgress: report });
      return { name: names[index], reader, namespaces, live };
    }),
  );
}

/** In an id, `:` and `/` end the cluster's name, and some providers' contexts have both. */
function clusterNames(contexts: readonly string[]): string[] {
  const names = contexts.map((context) => context.replace(/[:/]/g, '-'));
  const clash = names.find((name, index) => names.indexOf(name) !== index);
  if (clash === undefined) return names;
  throw new UserError(`Two of these contexts would both be called "${clash}" in ids.`, {
    code: 'graph/context-clash',
    next: 'Rename one with `kubectl config rename-context`.',
  });
}
