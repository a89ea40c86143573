import { posix } from 'node:path';
import { CommandIndex } from '../command-index.js';
import type { Devfile } from '../model/devfile.js';
import { at } from '../places.js';
import { quote, type Report } from '../report.js';
import { isPublic, speaksHttp } from './network.js';
import { checkOverrides } from './overrides.js';
import type { Plan } from './plan.js';

const DOMAIN = /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?(\.[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)*$/;
const HIGHEST_PORT = 65_535;

/** Reports what is valid in a devfile but impossible in a Pod. */
export function checkPods(devfile: Devfile, report: Report): void {
  checkOverrides(devfile, 'pod', report);
  for (const component of devfile.components ?? []) {
    checkOverrides(component, component.container ? 'container' : 'none', report);
    for (const endpoint of component.container?.endpoints ?? []) {
      if (endpoint.targetPort >= 1 && endpoint.targetPort <= HIGHEST_PORT) continue;
      const message = `The endpoint ${quote(endpoint.name)} has the port ${endpoint.targetPort}.`;
      const next = `Use a port from 1 to ${HIGHEST_PORT}.`;
      report.error('invalid-value', { message, at: at(endpoint, 'targetPort'), next });
    }
  }
  for (const project of devfile.projects ?? []) {
    const { clonePath = '' } = project;
    if (!posix.isAbsolute(clonePath) && !clonePath.includes('..')) continue;
    const message = `The clonePath ${quote(clonePath)} may not be absolute or contain "..".`;
    const next = 'Use a path below the root of the sources.';
    report.error('invalid-value', { message, at: at(project, 'clonePath'), next });
  }
}

export function checkDomain(domain: string, plan: Plan, report: Report): void {
  if (!DOMAIN.test(domain)) {
    const next = 'Give it in lower case, with no scheme or port, as in --domain dev.example.com.';
    report.error('invalid-domain', { message: `${quote(domain)} is not a domain name.`, next });
  }
  const ofContainers = plan.pods
    .flatMap((pod) => pod.containers)
    .flatMap(({ container }) => container.endpoints ?? []);
  const ofManifests = plan.manifests.flatMap(
    ({ kubernetes, openshift }) => (kubernetes ?? openshift)?.endpoints ?? [],
  );
  const unrouted = [...ofContainers.filter((endpoint) => !speaksHttp(endpoint)), ...ofManifests];
  for (const endpoint of unrouted.filter(isPublic)) {
    report.warn('not-rendered', {
      message: `The public endpoint ${quote(endpoint.name)} gets no Ingress: only a container's HTTP and WebSocket endpoints do.`,
      at: at(endpoint, 'name'),
      next: 'Expose it in a kubernetes component, or set `exposure: internal`.',
    });
  }
}

export function warnOfNothingToRun(devfile: Devfile, report: Report): void {
  const canDeploy = new CommandIndex(devfile.commands).groups().has('deploy');
  report.warn('not-rendered', {
    message: 'The devfile has nothing to run at the start.',
    at: at(devfile, 'components'),
    next: canDeploy ? 'Pass --deploy for what its deploy command applies.' : 'Add a container component.',
  });
}

export function warnOfImages({ images }: Plan, report: Report): void {
  for (const component of images) {
    report.warn('image-not-built', {
      message: `The image ${quote(component.image?.imageName ?? '')} is not built by this command.`,
      at: at(component, 'name'),
      next: 'Ship with `keelson up`, which builds and pushes it, or do that yourself first.',
    });
  }
}
