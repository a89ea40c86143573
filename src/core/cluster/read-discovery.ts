import { type ApiResource, Discovery } from './discovery.js';
import { ClusterError } from './errors.js';
import type { Transport } from './transport.js';
import type { CallOptions } from './types.js';

/** Clusters from 1.30 on describe every group in one reply. Older ones ignore this and list only names. */
const AGGREGATED = 'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,application/json';

interface Root {
  items?: { metadata?: { name?: string }; versions?: AggregatedVersion[] }[];
  groups?: { versions: { version: string }[]; name: string }[];
  versions?: string[];
}

interface AggregatedVersion {
  version: string;
  freshness?: 'Current' | 'Stale';
  resources?: {
    resource: string;
    responseKind?: { kind: string };
    scope: 'Namespaced' | 'Cluster';
    verbs?: string[];
    subresources?: { subresource: string }[];
  }[];
}

interface ResourceList {
  resources?: { name: string; kind: string; namespaced: boolean; verbs?: string[] }[];
}

interface GroupVersion {
  apiVersion: string;
  /** Absent when the API does not answer. */
  resources?: ApiResource[];
}

export async function discover(transport: Transport, options: CallOptions): Promise<Discovery> {
  const roots = await Promise.all(
    ['/api', '/apis'].map((path) => transport.json<Root>({ ...options, path, accept: AGGREGATED })),
  );
  const versions = await Promise.all(roots.flatMap((root) => versionsUnder(root, transport, options)));
  return new Discovery(
    versions.flatMap(({ resources }) => resources ?? []),
    versions.filter(({ resources }) => !resources).map(({ apiVersion }) => apiVersion),
  );
}

/** Both forms list a group's versions in order of preference. */
function versionsUnder(
  root: Root,
  transport: Transport,
  options: CallOptions,
): (GroupVersion | Promise<GroupVersion>)[] {
  if (root.items) {
    return root.items.flatMap(({ metadata, versions = [] }) =>
      versions.map((version) => fromAggregated(metadata?.name ?? '', version)),
    );
  }
  const groups = root.groups ?? [
    { name: '', versions: root.versions?.map((version) => ({ version })) ?? [] },
  ];
  return groups.flatMap(({ name, versions }) =>
    versions.map(({ version }) => readVersion(name, version, transport, options)),
  );
}

function fromAggregated(
  group: string,
  { version, freshness, resources = [] }: AggregatedVersion,
): GroupVersion {
  const apiVersion = group ? `${group}/${version}` : version;
  if (freshness === 'Stale') return { apiVersion };
  return {
    apiVersion,
    resources: resources.flatMap(({ resource, responseKind, scope, verbs = [], subresources = [] }) => {
      if (!responseKind?.kind) return [];
      const namespaced = scope === 'Namespaced';
      const hasStatus = subresources.some(({ subresource }) => subresource === 'status');
      return { group, apiVersion, kind: responseKind.kind, plural: resource, namespaced, verbs, hasStatus };
    }),
  };
}

async function readVersion(
  group: string,
  version: string,
  transport: Transport,
  options: CallOptions,
): Promise<GroupVersion> {
  const apiVersion = group ? `${group}/${version}` : version;
  const path = `${group ? '/apis' : '/api'}/${apiVersion}`;
  try {
    const { resources = [] } = await transport.json<ResourceList>({ ...options, path, retryMs: 1000 });
    return {
      apiVersion,
      resources: resources
        .filter(({ name }) => !name.includes('/'))
        .map(({ name, kind, namespaced, verbs = [] }) => {
          const hasStatus = resources.some((other) => other.name === `${name}/status`);
          return { group, apiVersion, kind, plural: name, namespaced, verbs, hasStatus };
        }),
    };
  } catch (error) {
    // A server that stays too busy is an error, since its kinds would otherwise seem not to exist.
    const isDown = error instanceof ClusterError && error.status !== undefined && error.status !== 429;
    if (isDown) return { apiVersion };
    throw error;
  }
}
