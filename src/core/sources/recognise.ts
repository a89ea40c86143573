import { isMap, stringAt } from '../objects/data.js';
import { groupOf } from '../objects/object.js';

export type DocumentKind = 'manifest' | 'appfile' | 'application' | 'oam-support' | 'devfile' | 'other';

/** Objects that steer how an Application is rendered, and mean nothing to a cluster without KubeVela. */
const OAM_SUPPORT_KINDS = /^(Component|Trait|Policy|WorkflowStep)Definition$|^(Workflow|Policy)$/;

/** Groups of tool configuration that looks like an object but is never sent to a cluster. */
const TOOL_GROUPS = new Set([
  'kustomize.config.k8s.io',
  'kind.x-k8s.io',
  'skaffold',
  'backstage.io',
  'k3d.io',
]);

/** Tells what a document is from its content alone. */
export function recognise(value: unknown): DocumentKind {
  if (!isMap(value)) return 'other';
  if (typeof value.kind === 'string' && typeof value.apiVersion === 'string') {
    return recogniseObject(value.apiVersion, value.kind);
  }
  if ('schemaVersion' in value && DEVFILE_FIELDS.some((field) => field in value)) return 'devfile';
  if (isAppfile(value)) return 'appfile';
  // Half a type with a name is a mistake in a manifest, not some other tool's file.
  const halfTyped = 'kind' in value || 'apiVersion' in value;
  return halfTyped && stringAt(value, ['metadata', 'name']) ? 'manifest' : 'other';
}

const DEVFILE_FIELDS = ['metadata', 'components', 'parent', 'commands', 'projects', 'starterProjects'];

function recogniseObject(apiVersion: string, kind: string): DocumentKind {
  const group = groupOf(apiVersion);
  if (group === 'core.oam.dev' && kind === 'Application') return 'application';
  if (group === 'core.oam.dev' && OAM_SUPPORT_KINDS.test(kind)) return 'oam-support';
  const isKubeconfig = apiVersion === 'v1' && kind === 'Config';
  return TOOL_GROUPS.has(group) || isKubeconfig ? 'other' : 'manifest';
}

/** A Compose file has `services` too, and may have a `name`; its other top-level keys give it away. */
function isAppfile(value: Record<string, unknown>): boolean {
  const composeOnly = ['version', 'volumes', 'networks', 'configs', 'include'];
  return 'name' in value && isMap(value.services) && !composeOnly.some((field) => field in value);
}
