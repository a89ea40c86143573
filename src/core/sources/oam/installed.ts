import { hasReason } from '../../cluster/errors.js';
import type { ClusterReader } from '../../cluster/types.js';
import { OAM_GROUP } from '../../oam/application/model.js';
import type { DefinitionEntry } from '../../oam/definitions/definition.js';
import { entriesOfObjects } from '../../oam/definitions/object.js';
import type { ClusterVersion } from '../../oam/render/types.js';
import { stringAt } from '../../objects/data.js';
import type { Problem } from '../../objects/errors.js';
import type { KubeObject } from '../../objects/object.js';

/** The last of a name wins, and a WorkloadDefinition is the older form of a ComponentDefinition. */
const DEFINITION_KINDS = [
  'WorkloadDefinition',
  'ComponentDefinition',
  'TraitDefinition',
  'PolicyDefinition',
  'WorkflowStepDefinition',
  'DefinitionRevision',
];

/** Where KubeVela keeps the definitions that every namespace may use. */
const SYSTEM_NAMESPACE = 'vela-system';

/** The definitions that a cluster has for an app. Those of its own namespace come last, so they win. */
export async function installedDefinitions(
  cluster: ClusterReader,
  namespace: string,
  warnings: Problem[],
): Promise<DefinitionEntry[]> {
  const namespaces = [...new Set([SYSTEM_NAMESPACE, namespace])];
  const lists = await Promise.all(namespaces.map((name) => definitionsIn(cluster, name, warnings)));
  const objects = lists.flat().map((object) => {
    const { kind, metadata } = object;
    return { object, origin: { file: `${metadata.namespace}/${kind}/${metadata.name}` } };
  });
  return entriesOfObjects(objects, 'cluster');
}

async function definitionsIn(
  cluster: ClusterReader,
  namespace: string,
  warnings: Problem[],
): Promise<KubeObject[]> {
  const discovery = await cluster.discover();
  const served = DEFINITION_KINDS.flatMap((kind) => discovery.preferred(OAM_GROUP, kind) ?? []);
  const forbidden: string[] = [];
  const lists = await Promise.all(
    served.map(async (resource) => {
      try {
        return (await cluster.list(resource, { namespace })).items;
      } catch (error) {
        if (!hasReason(error, 'Forbidden')) throw error;
        forbidden.push(`${resource.kind}s`);
        return [];
      }
    }),
  );
  if (forbidden.length > 0) {
    warnings.push({
      severity: 'warning',
      code: 'oam/definitions-forbidden',
      message: `You may not list the ${forbidden.sort().join(', ')} in "${namespace}", so they are not used.`,
      next: 'Ask for that right, or give the definitions with --definitions.',
    });
  }
  return lists.flat();
}

export async function versionOf(cluster: ClusterReader): Promise<ClusterVersion> {
  const version = await cluster.document('/version');
  const field = (name: string): string => stringAt(version, [name]) ?? '';
  return {
    major: field('major'),
    // Some providers write `34+`.
    minor: Number.parseInt(field('minor'), 10),
    gitVersion: field('gitVersion'),
    platform: field('platform'),
  };
}
