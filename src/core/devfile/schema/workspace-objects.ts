import type { DataMap } from '../../objects/data.js';
import type { KubeObject } from '../../objects/object.js';
import type { Devfile } from '../model/devfile.js';
import type { StructShape } from '../model/shapes.js';
import {
  WORKSPACE_API_VERSION,
  WORKSPACE_GROUP,
  WORKSPACE_VERSION,
  workspace,
  workspaceTemplate,
} from '../model/workspace.js';
import { baseName } from '../render/names.js';
import { schemaOf } from './json-schema.js';

export function workspaceCrds(): KubeObject[] {
  const column = (name: string, field: string): DataMap => ({
    name,
    type: 'string',
    jsonPath: `.status.${field}`,
  });
  return [
    crd('DevWorkspace', 'dw', workspace, {
      subresources: { status: {} },
      additionalPrinterColumns: [
        column('DevWorkspace ID', 'devworkspaceId'),
        column('Phase', 'phase'),
        column('Info', 'message'),
      ],
    }),
    crd('DevWorkspaceTemplate', 'dwt', workspaceTemplate),
  ];
}

/** Wraps a flattened devfile in a DevWorkspace or a DevWorkspaceTemplate. */
export function asWorkspaceObject(devfile: Partial<Devfile>, kind: 'workspace' | 'template'): KubeObject {
  const { schemaVersion: _version, metadata: _metadata, ...template } = devfile;
  return {
    apiVersion: WORKSPACE_API_VERSION,
    kind: kind === 'workspace' ? 'DevWorkspace' : 'DevWorkspaceTemplate',
    metadata: { name: baseName(devfile) },
    spec: kind === 'workspace' ? { started: true, template } : template,
  };
}

function crd(kind: string, shortName: string, shape: StructShape, extras: DataMap = {}): KubeObject {
  const singular = kind.toLowerCase();
  const plural = `${singular}s`;
  // The API server describes `metadata` itself, and refuses a CRD that does.
  const { metadata: _metadata, ...fields } = shape.fields;
  const openAPIV3Schema = schemaOf({ ...shape, fields }, { edition: 'workspace', flavour: 'crd' });
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${WORKSPACE_GROUP}` },
    spec: {
      group: WORKSPACE_GROUP,
      scope: 'Namespaced',
      names: { kind, listKind: `${kind}List`, singular, plural, shortNames: [shortName] },
      versions: [
        { name: WORKSPACE_VERSION, served: true, storage: true, ...extras, schema: { openAPIV3Schema } },
      ],
    },
  };
}
