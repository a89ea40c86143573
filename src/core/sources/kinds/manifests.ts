import { type DataMap, stringAt } from '../../objects/data.js';
import { objectsIn, readManifests } from '../../objects/manifests.js';
import { groupOf } from '../../objects/object.js';
import { renderEach } from '../merge.js';
import { isEncrypted, openEncrypted, withUnknownFields } from '../sops.js';
import type { RenderContext, Rendered, Source, SourceKind } from '../types.js';
import { unseenOf } from '../unseen.js';

/** Groups of tool configuration that looks like an object but is never sent to a cluster. */
const TOOL_GROUPS = new Set([
  'backstage.io',
  'chainsaw.kyverno.io',
  'cli.kyverno.io',
  'ctlptl.dev',
  'eksctl.io',
  'k0sctl.k0sproject.io',
  'k3d.io',
  'kind.x-k8s.io',
  'kpt.dev',
  'kubeadm.k8s.io',
  'kuttl.dev',
  'skaffold',
  'audit.k8s.io',
]);
const TOOL_GROUP_SUFFIX = '.config.k8s.io';
/** Kustomize's own transformers and Talos's machine configuration have no group. */
const TOOL_VERSIONS = new Set(['builtin', 'v1alpha1']);

export const manifests: SourceKind = {
  name: 'manifests',
  ownsDocument(value) {
    const { apiVersion, kind } = value;
    if (typeof apiVersion === 'string' && typeof kind === 'string') return !isForTool(apiVersion, value);
    // Half a type with a name is a mistake in a manifest, and not some other tool's file.
    return ('kind' in value || 'apiVersion' in value) && stringAt(value, ['metadata', 'name']) !== undefined;
  },
  claims: async () => ({ paths: [], isComplete: true }),
  render: (sources, context) => renderEach(sources, (source) => renderFile(source, context)),
};

async function renderFile(source: Source, context: RenderContext): Promise<Rendered> {
  const { name, text = '', documents } = source;
  if (source.isTemplate) {
    const cause = {
      message: 'It is a template that some other tool fills in.',
      next: 'Pipe the output of that tool to `-f -`, or list the file under `exclude` in keelson.yaml.',
    };
    return { objects: [], unseen: [unseenOf({ what: 'This file', at: { file: name } }, cause)] };
  }
  const repairsUnquoted = (context.purpose ?? 'inspect') === 'inspect';
  if (!isEncrypted(text)) return { objects: objectsIn(documents, { repairsUnquoted }) };
  return withUnknownFields(readManifests(await openEncrypted(text, name, context), name, []));
}

function isForTool(apiVersion: string, value: DataMap): boolean {
  const group = groupOf(apiVersion);
  const isKubeconfig = apiVersion === 'v1' && value.kind === 'Config';
  const isNoResource = group.includes('.') && !['metadata', 'spec', 'items'].some((field) => field in value);
  const isToolType =
    TOOL_GROUPS.has(group) || group.endsWith(TOOL_GROUP_SUFFIX) || TOOL_VERSIONS.has(apiVersion);
  return isToolType || isKubeconfig || isNoResource;
}
