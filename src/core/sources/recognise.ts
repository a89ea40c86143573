import { basename } from 'node:path';
import { DEVFILE_NAMES } from '../devfile/conventions.js';
import { OAM_GROUP } from '../oam/application/model.js';
import { type DataMap, isMap, stringAt } from '../objects/data.js';
import { groupOf } from '../objects/object.js';
import { nearest } from '../objects/suggest.js';

export const APPFILE_NAMES = ['vela.yaml', 'vela.json', 'Appfile'];

type DocumentKind = 'manifest' | 'appfile' | 'application' | 'oam-support' | 'devfile' | 'other';

/** Objects that steer how an Application is rendered, and mean nothing to a cluster without KubeVela. */
const OAM_SUPPORT_KINDS =
  /^(Component|Trait|Policy|WorkflowStep)Definition$|^(DefinitionRevision|Workflow|Policy)$/;

/** Groups of tool configuration that looks like an object but is never sent to a cluster. */
const TOOL_GROUPS = new Set([
  'kustomize.config.k8s.io',
  'kind.x-k8s.io',
  'skaffold',
  'backstage.io',
  'k3d.io',
]);

const DEVFILE_FIELDS = ['metadata', 'components', 'parent', 'commands', 'projects', 'starterProjects'];

/** Tells what a document is from its content. If that is too faulty to tell, a conventional file name does. */
export function recognise(value: unknown, file: string): DocumentKind {
  if (!isMap(value)) return 'other';
  if (typeof value.kind === 'string' && typeof value.apiVersion === 'string') {
    return recogniseObject(value.apiVersion, value.kind);
  }
  if ('schemaVersion' in value && DEVFILE_FIELDS.some((field) => field in value)) return 'devfile';
  if (isAppfile(value)) return 'appfile';
  if (!('kind' in value) && DEVFILE_NAMES.includes(basename(file))) return 'devfile';
  if (!('kind' in value) && APPFILE_NAMES.includes(basename(file))) return 'appfile';
  // Half a type with a name is a mistake in a manifest, not some other tool's file.
  const halfTyped = 'kind' in value || 'apiVersion' in value;
  return halfTyped && stringAt(value, ['metadata', 'name']) ? 'manifest' : 'other';
}

function recogniseObject(apiVersion: string, kind: string): DocumentKind {
  const group = groupOf(apiVersion);
  if (group === OAM_GROUP && isMeantAsApplication(kind)) return 'application';
  if (group === OAM_GROUP && OAM_SUPPORT_KINDS.test(kind)) return 'oam-support';
  const isKubeconfig = apiVersion === 'v1' && kind === 'Config';
  return TOOL_GROUPS.has(group) || isKubeconfig ? 'other' : 'manifest';
}

/** A misspelt kind is for the Application's reader to refuse. */
function isMeantAsApplication(kind: string): boolean {
  return kind === 'Application' || nearest(kind, ['Application']) !== undefined;
}

/** A Compose file has `services` too, and may have a `name`; its other top-level keys give it away. */
function isAppfile(value: DataMap): boolean {
  const composeOnly = ['version', 'volumes', 'networks', 'configs', 'include'];
  return 'name' in value && isMap(value.services) && !composeOnly.some((field) => field in value);
}
