import type { Endpoint } from '../devfile/model/components.js';
import type { ContainerComponent } from '../devfile/render/plan.js';
import type { Workspace } from './workspace.js';

/** The registry's stacks mark the debugger's port by this name, or give it in this variable. */
const DEBUG_ENDPOINT = /^debug(-|$)/;
const DEBUG_PORT = 'DEBUG_PORT';

/** The containers' endpoints, whatever their exposure. Those for a debugger count only when debugging. */
export function endpointsOf({ pods, debug }: Workspace): { component: string; endpoint: Endpoint }[] {
  return pods
    .flatMap(({ containers }) => containers)
    .flatMap((component) => {
      const declared = component.container.endpoints ?? [];
      const endpoints = debug
        ? [...declared, ...undeclaredDebugEndpoint(component)]
        : declared.filter(({ name }) => !DEBUG_ENDPOINT.test(name));
      return endpoints.map((endpoint) => ({ component: component.name, endpoint }));
    });
}

function undeclaredDebugEndpoint({
  container: { env = [], endpoints = [] },
}: ContainerComponent): Endpoint[] {
  const targetPort = Number(env.findLast(({ name }) => name === DEBUG_PORT)?.value);
  const isPort = Number.isInteger(targetPort) && targetPort > 0 && targetPort < 2 ** 16;
  const isDeclared = endpoints.some((endpoint) => endpoint.targetPort === targetPort);
  return isPort && !isDeclared ? [{ name: 'debug', targetPort }] : [];
}
