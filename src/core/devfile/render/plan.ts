import { CommandIndex, groupOf } from '../command-index.js';
import { DEVFILE_LIMITS } from '../limits.js';
import type { Command } from '../model/commands.js';
import type { Component, Container } from '../model/components.js';
import type { Devfile } from '../model/devfile.js';
import { at } from '../places.js';
import { quote, type Report, series } from '../report.js';
import { baseName, joinName } from './names.js';

const INIT_NAME_STEM = 55;

export type ContainerComponent = Component & { container: Container };

/** One Deployment, and the Service and Ingresses in front of it. */
export interface PodPlan {
  name: string;
  containers: ContainerComponent[];
  initContainers: { name: string; component: ContainerComponent }[];
  /** The components behind both lists, in the devfile's order. */
  members: ContainerComponent[];
  /** The volumes that have a claim. */
  claimed: ReadonlySet<string>;
}

/** Which components are rendered, and how. */
export interface Plan {
  pods: PodPlan[];
  claims: Component[];
  manifests: Component[];
}

export function planDevelopment(devfile: Devfile, report: Report): Plan {
  const components = devfile.components ?? [];
  const commands = new CommandIndex(devfile.commands);
  const preStart = expandPreStart(devfile, commands, report);
  const postStop = [...commands.expand(devfile.events?.postStop ?? [], new Set())];
  const appliedAtStart = targetsOf(preStart);
  const appliedByEvent = targetsOf([...preStart, ...postStop]);
  const appliedByCommand = targetsOf(commands.all);
  const isDueAtStart = (name: string, wish?: boolean): boolean =>
    appliedAtStart.has(name) || (wish ?? !appliedByCommand.has(name));

  const claims = components.filter(({ volume }) => volume && !volume.ephemeral);
  const claimed = new Set(claims.map(({ name }) => name));
  const containers = components.filter(isContainer);
  const running = containers.filter(({ name }) => !appliedByEvent.has(name));
  const sharing = new Set(running.filter(({ container }) => !container.dedicatedPod));
  const shared: PodPlan = {
    name: baseName(devfile),
    containers: [...sharing],
    initContainers: initContainersOf(preStart, containers),
    members: containers.filter((component) => sharing.has(component) || appliedAtStart.has(component.name)),
    claimed,
  };
  const dedicated = running
    .filter((component) => !sharing.has(component))
    .map((component) => ({
      name: joinName(shared.name, component.name),
      containers: [component],
      initContainers: [],
      members: [component],
      claimed,
    }));
  if (shared.containers.length === 0 && shared.initContainers.length > 0) {
    report.warn('not-rendered', {
      message: 'The preStart containers do not run, since no container is left in the shared pod.',
      at: at(devfile.events ?? devfile, 'preStart'),
      next: 'Add a container with no dedicatedPod.',
    });
  }
  warnOfImages(
    components.filter(({ name, image }) => image && isDueAtStart(name, image.autoBuild)),
    report,
  );
  return {
    pods: [shared, ...dedicated].filter((pod) => pod.containers.length > 0),
    claims,
    manifests: components.filter(({ name, kubernetes, openshift }) => {
      const manifests = kubernetes ?? openshift;
      return manifests && isDueAtStart(name, manifests.deployByDefault);
    }),
  };
}

export function planDeploy(devfile: Devfile, report: Report): Plan {
  const commands = new CommandIndex(devfile.commands);
  const deploy = deployCommand(devfile, commands, report);
  const byName = new Map(devfile.components?.map((component) => [component.name, component]));
  const applied = new Set<Component>();
  for (const command of commands.expand(deploy ? [deploy.id] : [], new Set())) {
    const component = byName.get(command.apply?.component ?? '');
    if (component && !component.container) {
      applied.add(component);
    } else if (!command.composite) {
      report.warn('not-rendered', {
        message: `The deploy step ${quote(command.id)} is not run: only manifests are applied.`,
        at: at(command, 'id'),
        next: 'Run it yourself, or make it a Job in a kubernetes component.',
      });
    }
  }
  const images = [...applied].filter(({ image }) => image);
  warnOfImages(images, report);
  return { pods: [], claims: [], manifests: [...applied].filter(({ image }) => !image) };
}

function deployCommand(devfile: Devfile, commands: CommandIndex, report: Report): Command | undefined {
  const group = commands.groups().get('deploy') ?? [];
  const chosen = group.length === 1 ? group[0] : group.find((command) => groupOf(command)?.isDefault);
  if (chosen) return chosen;
  const ids = group.map(({ id }) => quote(id));
  report.error('no-deploy-command', {
    message: 'The devfile has no default deploy command.',
    at: at(devfile, 'commands'),
    next:
      group.length > 0
        ? `Set \`isDefault: true\` on ${series(ids, 'or')}.`
        : 'Give an apply command `group: {kind: deploy}`, or leave out --deploy.',
  });
  return undefined;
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

function warnOfImages(components: readonly Component[], report: Report): void {
  for (const component of components) {
    report.warn('image-not-built', {
      message: `The image ${quote(component.image?.imageName ?? '')} is not built: Keelson builds no images.`,
      at: at(component, 'name'),
      next: 'Build and push it before you deploy.',
    });
  }
}
