import type { KubeObject } from '../../objects/object.js';
import type { ClusterReader, LogOptions } from '../types.js';
import { Redactor } from './redactor.js';

/** The end of a container's log, without control sequences or the values of the Secrets that its Pod reads. */
export async function lastLogLines(
  cluster: ClusterReader,
  pod: KubeObject,
  options: Omit<LogOptions, 'follow'> & { tailLines: number },
  redactor: Redactor = new Redactor(),
): Promise<string[]> {
  const redact = await redactor.forPod(cluster, pod);
  const lines: string[] = [];
  for await (const { text } of cluster.log(pod, { retryMs: 0, ...options })) lines.push(redact(text));
  return lines;
}
