import { containerStatuses, POD } from '../../cluster/containers.js';
import type { Cluster } from '../../cluster/writer.js';
import type { PodPlan } from '../../devfile/render/plan.js';
import { podLabels } from '../../devfile/render/workload.js';
import type { KubeObject } from '../../objects/object.js';
import type { Workspace } from '../workspace.js';
import { Container } from './container.js';

/** The running containers, by the name of their component. */
export type Containers = ReadonlyMap<string, Container>;

/** Gives undefined unless every container of the devfile is running. */
export async function findContainers(
  cluster: Cluster,
  { app, devfile, pods }: Workspace,
  signal: AbortSignal,
): Promise<Containers | undefined> {
  const containers = new Map<string, Container>();
  for (const plan of pods) {
    const labels = Object.entries(podLabels(plan, devfile));
    const labelSelector = labels.map(([key, value]) => `${key}=${value}`).join(',');
    const { items } = await cluster.list(POD, { namespace: app.namespace, labelSelector, signal });
    const [pod, second] = items.filter((item) => isRunning(item, plan));
    // Of two Pods, one is about to be deleted, and only time will tell which.
    if (!pod || second) return undefined;
    for (const { name } of plan.containers) containers.set(name, new Container(cluster, pod, name));
  }
  return containers;
}

export function containerOf(containers: Containers, component: string): Container {
  const container = containers.get(component);
  if (!container) throw new Error(`The component ${component} has no container.`);
  return container;
}

function isRunning(pod: KubeObject, { containers }: PodPlan): boolean {
  const running = containerStatuses(pod).filter(({ state }) => state?.running);
  return (
    !pod.metadata.deletionTimestamp &&
    containers.every(({ name }) => running.some((status) => status.name === name))
  );
}
