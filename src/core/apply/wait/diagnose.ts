import { ClusterError } from '../../cluster/errors.js';
import type { ClusterReader } from '../../cluster/types.js';
import { healthOf } from '../../health/index.js';
import type { Clusters } from '../../ledger/session.js';
import { isMap, stringAt, valueAt } from '../../objects/data.js';
import { type KubeObject, nameOf } from '../../objects/object.js';
import type { Verdict } from './judge.js';

const PODS_SHOWN = 3;
const EVENTS_SHOWN = 3;

/** Lines that say why an object is unhealthy: the state of its Pods, and the warnings about it and them. */
export async function diagnose(clusters: Clusters, { address, live }: Verdict): Promise<string[]> {
  if (!live) return [];
  const cluster = await clusters.get(address.cluster);
  const lines: string[] = [];
  try {
    lines.push(...(await warningsAbout(cluster, live)));
    for (const pod of await unhealthyPodsOf(cluster, live)) {
      lines.push(`Pod ${nameOf(pod)}: ${healthOf(pod).message}`);
      lines.push(...(await warningsAbout(cluster, pod)).map((line) => `  ${line}`));
    }
  } catch (error) {
    if (!(error instanceof ClusterError)) throw error;
    lines.push(`Its Pods and events cannot be read: ${error.message}`);
  }
  return lines;
}

async function unhealthyPodsOf(cluster: ClusterReader, workload: KubeObject): Promise<KubeObject[]> {
  const labels = valueAt(workload, ['spec', 'template', 'metadata', 'labels']);
  if (!isMap(labels)) return [];
  const labelSelector = Object.entries(labels)
    .map(([key, value]) => `${key}=${value}`)
    .join(',');
  const { namespace } = workload.metadata;
  const { items } = await cluster.list({ apiVersion: 'v1', kind: 'Pod' }, { namespace, labelSelector });
  const inState = (state: string): KubeObject[] => items.filter((pod) => healthOf(pod).state === state);
  return [...inState('failed'), ...inState('progressing')].slice(0, PODS_SHOWN);
}

async function warningsAbout(cluster: ClusterReader, object: KubeObject): Promise<string[]> {
  const { namespace, uid } = object.metadata;
  const fieldSelector = `involvedObject.uid=${uid},type=Warning`;
  const { items } = await cluster.list({ apiVersion: 'v1', kind: 'Event' }, { namespace, fieldSelector });
  const timeOf = (event: KubeObject): string =>
    stringAt(event, ['lastTimestamp']) ?? stringAt(event, ['eventTime']) ?? '';
  return items
    .sort((a, b) => timeOf(a).localeCompare(timeOf(b)))
    .slice(-EVENTS_SHOWN)
    .map((event) => `Event ${stringAt(event, ['reason'])}: ${stringAt(event, ['message'])}`);
}
