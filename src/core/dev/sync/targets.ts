import { sourcesVolumeOf } from '../../devfile/render/container.js';
import type { ContainerComponent } from '../../devfile/render/plan.js';
import { groupBy } from '../../objects/collections.js';
import { KeelsonError } from '../../objects/errors.js';
import type { Container } from '../pod/container.js';
import { type Containers, containerOf } from '../pod/find.js';
import { requirePrograms } from '../pod/programs.js';
import type { Workspace } from '../workspace.js';
import { COPY_NEEDS } from './copy.js';

/** One container for each volume that holds the sources. The others that mount it see the same files. */
export async function copyTargets(
  { pods, commands }: Workspace,
  containers: Containers,
  signal: AbortSignal,
): Promise<Container[]> {
  // Copied files belong to the container's user, so a container that builds or runs them comes first.
  const rank = ({ name }: ContainerComponent): number => (commands.workingComponents.has(name) ? 0 : 1);
  const volumes = pods.flatMap((pod) => {
    const mounting = pod.containers.filter(({ container }) => container.mountSources);
    mounting.sort((a, b) => rank(a) - rank(b));
    return [...groupBy(mounting, ({ container }) => sourcesVolumeOf(container)).values()];
  });
  return Promise.all(volumes.map((candidates) => firstAbleToCopy(candidates, containers, signal)));
}

async function firstAbleToCopy(
  candidates: readonly ContainerComponent[],
  containers: Containers,
  signal: AbortSignal,
): Promise<Container> {
  let firstFailure: unknown;
  for (const component of candidates) {
    const container = containerOf(containers, component.name);
    try {
      await requirePrograms(container, component, COPY_NEEDS, signal);
      return container;
    } catch (error) {
      if (!(error instanceof KeelsonError && error.code === 'dev/missing-program')) throw error;
      firstFailure ??= error;
    }
  }
  throw firstFailure;
}
