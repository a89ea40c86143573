import type { DataMap } from '../../objects/data.js';
import type { KubeObject, ObjectMetadata } from '../../objects/object.js';
import type { Component } from '../model/components.js';
import type { Devfile } from '../model/devfile.js';
import { mountsOf, renderContainer, withoutBlanks } from './container.js';
import { baseName, joinName } from './names.js';
import { overrideContainer, overridePod } from './overrides.js';
import type { ContainerComponent, PodPlan } from './plan.js';

const DEFAULT_VOLUME_SIZE = '1Gi';

/** The extra settings that each Pod Security level requires. */
const SECURITY_CONTEXTS = {
  restricted: {
    pod: { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } },
    container: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } },
  },
};

export type PodSecurity = keyof typeof SECURITY_CONTEXTS;

export function renderDeployment(pod: PodPlan, devfile: Devfile, podSecurity?: PodSecurity): KubeObject {
  const labels = podLabels(pod, devfile);
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: metadataOf(pod.name, labels, annotationsOf(pod, 'deployment')),
    spec: {
      replicas: 1,
      // During a rolling update, a new Pod on another node could not mount a claim that the old Pod still uses.
      strategy: { type: 'Recreate' },
      selector: { matchLabels: { ...labels } },
      template: { metadata: { labels: { ...labels } }, spec: podSpec(pod, devfile, podSecurity) },
    },
  };
}

export function renderClaim({ name, volume }: Component, devfile: Devfile): KubeObject {
  return {
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: metadataOf(claimName(name, devfile), { 'app.kubernetes.io/name': baseName(devfile) }),
    spec: {
      accessModes: ['ReadWriteOnce'],
      resources: { requests: { storage: volume?.size ?? DEFAULT_VOLUME_SIZE } },
    },
  };
}

/** The instance label keeps the shared pod's selector from matching the dedicated ones. */
export function podLabels(pod: PodPlan, devfile: Devfile): Record<string, string> {
  return { 'app.kubernetes.io/name': baseName(devfile), 'app.kubernetes.io/instance': pod.name };
}

export function metadataOf(
  name: string,
  labels: Record<string, string>,
  annotations: Record<string, string> = {},
): ObjectMetadata {
  return withoutBlanks({ name, labels, annotations });
}

export function annotationsOf(pod: PodPlan, target: 'deployment' | 'service'): Record<string, string> {
  return Object.fromEntries(
    pod.containers.flatMap(({ container }) => Object.entries(container.annotation?.[target] ?? {})),
  );
}

function podSpec(pod: PodPlan, devfile: Devfile, podSecurity?: PodSecurity): DataMap {
  const security = podSecurity && SECURITY_CONTEXTS[podSecurity];
  function render(name: string, component: ContainerComponent): DataMap {
    const container = renderContainer(name, component.container, devfile);
    if (security) container.securityContext = structuredClone(security.container);
    return overrideContainer(container, component);
  }
  const spec = withoutBlanks({
    initContainers: pod.initContainers.map(({ name, component }) => render(name, component)),
    containers: pod.containers.map((component) => render(component.name, component)),
    volumes: volumesOf(pod, devfile),
    securityContext: structuredClone(security?.pod),
  });
  return [...pod.members, devfile].reduce(overridePod, spec);
}

function volumesOf({ members, claimed }: PodPlan, devfile: Devfile): DataMap[] {
  const mounted = new Set(members.flatMap(({ container }) => mountsOf(container)).map(({ name }) => name));
  return Array.from(mounted, (name) => {
    if (!claimed.has(name)) return { name, emptyDir: {} };
    return { name, persistentVolumeClaim: { claimName: claimName(name, devfile) } };
  });
}

function claimName(volume: string, devfile: Devfile): string {
  return joinName(baseName(devfile), volume);
}
