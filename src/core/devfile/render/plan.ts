import { CommandIndex } from '../command-index.js';
import { DEVFILE_LIMITS } from '../limits.js';
import type { Command } from '../model/commands.js';
import type { Component, Container } from '../model/components.js';
import type { Devfile } from '../model/devfile.js';
import { at } from '../places.js';
import type { Report } from '../report.js';
import { baseName, joinName } from './names.js';

const INIT_NAME_STEM = 55;

export type ContainerComponent = Component & { container: Container };

/** One Deployment, and the Service and Ingresses in front of it. */
export interface PodPlan {
  name: string;
  containers: ContainerComponent[];
  initContainers: { name: string; component: ContainerComponent }[];
  /** The components of the containers and init containers, in the devfile's order. */
  members: ContainerComponent[];
  /** The volumes that have a claim. */
  claimed: ReadonlySet<string>;
}

/** Which components are rendered, and how. */
export interface Plan {
  pods: PodPlan[];
  claims: Component[];
  manifests: Component[];
  images: Component[];
}

/** Plans what runs during development: the Pods, their claims, and the manifests that are applied at the start. */
export function planDevelopment(devfile: Devfile, report: Report): Plan {
  const components = devfile.components ?? [];
  const commands = new CommandIndex(devfile.commands);
  const preStart = expandPreStart(devfile, commands, report);
  const postStop = [...commands.expand(devfile.events?.postStop ?? [], new Set())];
  const appliedAtStart = targetsOf(preStart);
  const appliedByCommand = targetsOf(commands.all);
  const isDueAtStart = (name: string, wish?: boolean): boolean =>
    appliedAtStart.has(name) || (wish ?? !appliedByCommand.has(name));

  const images = components.filter(({ name, image }) => image && isDueAtStart(name, image.autoBuild));
  const claims = components.filter(({ volume }) => volume && !volume.ephemeral);
  return {
    pods: planPods(devfile, { preStart, postStop }, claims, report),
    claims,
    images,
    manifests: components.filter(({ name, kubernetes, openshift }) => {
      const manifests = kubernetes ?? openshift;
      return manifests && isDueAtStart(name, manifests.deployByDefault);
    }),
  };
}

/** The shared pod, if it has a container, and then the dedicated ones. */
function planPods(
  devfile: Devfile,
  { preStart, postStop }: Record<'preStart' | 'postStop', readonly Command[]>,
  claims: readonly Component[],
  report: Report,
): PodPlan[] {
  const name = baseName(devfile);
  const claimed = new Set(claims.map((claim) => claim.name));
  const containers = (devfile.components ?? []).filter(isContainer);
  const appliedByEvent = targetsOf([...preStart, ...postStop]);
  const running = containers.filter((component) => !appliedByEvent.has(component.name));
  const sharing = running.filter(({ container }) => !container.dedicatedPod);
  const dedicated = running
    .filter(({ container }) => container.dedicatedPod)
    .map((component) => ({
      name: joinName(name, component.name),
      containers: [component],
      initContainers: [],
      members: [component],
      claimed,
    }));
  const initContainers = initContainersOf(preStart, containers);
  if (sharing.length > 0) {
    const inPod = new Set([...sharing, ...initContainers.map(({ component }) => component)]);
    const members = containers.filter((component) => inPod.has(component));
    return [{ name, containers: sharing, initContainers, members, claimed }, ...dedicated];
  }
  if (initContainers.length > 0) {
    report.warn('not-rendered', {
      message: 'The preStart containers do not run, since no container is left in the shared pod.',
      at: at(devfile.events ?? devfile, 'preStart'),
      next: 'Add a container with no dedicatedPod.',
    });
  }
  return dedicated;
}

function isContainer(component: Component): component is ContainerComponent {
  return component.container !== undefined;
}

function targetsOf(commands: readonly Command[]): Set<string> {
  return new Set(commands.flatMap(({ apply }) => apply?.component ?? []));
}

function expandPreStart(devfile: Devfile, commands: CommandIndex, report: Report): Command[] {
  const steps: Command[] = [];
  for (const command of commands.expand(devfile.events?.preStart ?? [])) {
    if (steps.push(command) <= DEVFILE_LIMITS.preStartCommands) continue;
    report.error('limit', {
      message: `preStart runs more than the limit of ${DEVFILE_LIMITS.preStartCommands} commands.`,
      at: at(devfile.events ?? devfile, 'preStart'),
      next: 'Look for composites that repeat each other.',
    });
    return [];
  }
  return steps.filter((command) => !command.composite);
}

function initContainersOf(
  steps: readonly Command[],
  containers: ContainerComponent[],
): PodPlan['initContainers'] {
  const byName = new Map(containers.map((component) => [component.name, component]));
  return steps.flatMap((command, index) => {
    const component = byName.get(command.apply?.component ?? '');
    if (!component) return [];
    const stem = `${component.name}-${command.id}`.slice(0, INIT_NAME_STEM);
    return [{ name: `${stem}-${index + 1}`, component }];
  });
}
