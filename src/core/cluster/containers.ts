import { listAt } from '../objects/data.js';
import type { KubeObject } from '../objects/object.js';

export const POD = { apiVersion: 'v1', kind: 'Pod' };

export interface ContainerState {
  waiting?: { reason?: string; message?: string };
  running?: object;
  terminated?: { exitCode: number; reason?: string; message?: string; containerID?: string };
}

/** The fields of a Pod's container status that Keelson reads. */
export interface ContainerStatus {
  name: string;
  image?: string;
  /** Names one run of the container, and so changes with each restart. Absent until it has first started. */
  containerID?: string;
  ready?: boolean;
  restartCount?: number;
  state?: ContainerState;
  lastState?: ContainerState;
}

/** Init containers come first. The API server has validated the shape of each status. */
export function containerStatuses(pod: KubeObject): ContainerStatus[] {
  const fields = ['initContainerStatuses', 'containerStatuses'];
  return fields.flatMap((field) => listAt(pod, ['status', field])) as ContainerStatus[];
}

export function containerSpecs(pod: KubeObject): unknown[] {
  return ['initContainers', 'containers'].flatMap((field) => listAt(pod, ['spec', field]));
}
