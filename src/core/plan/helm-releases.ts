import { gunzipSync, gzipSync } from 'node:zlib';
import { hasReason } from '../cluster/errors.js';
import type { ClusterReader } from '../cluster/types.js';
import { addressKey } from '../ledger/address.js';
import type { Clusters } from '../ledger/session.js';
import { groupBy } from '../objects/collections.js';
import { stringAt } from '../objects/data.js';
import type { Problem } from '../objects/errors.js';
import { parseJson, stringifyJson } from '../objects/json.js';
import { readManifests } from '../objects/manifests.js';
import { groupOf, type KubeObject, nameOf } from '../objects/object.js';
import { shortList } from '../objects/wording.js';
import type { Operation } from './types.js';

const OBJECTS_NAMED = 5;

export interface HelmRelease {
  readonly cluster: string;
  readonly namespace: string;
  readonly name: string;
}

/** What Helm stores of one revision. `helm uninstall` runs its delete hooks, and deletes what its manifest lists. */
interface StoredRelease {
  manifest?: string;
  hooks?: { events?: string[] }[];
}

/** Objects that are adopted from one Helm release. */
export interface Takeover {
  readonly release: HelmRelease;
  readonly operations: readonly Operation[];
}

export function helmReleaseOf(live: KubeObject, cluster: string): HelmRelease | undefined {
  const name = live.metadata.annotations?.['meta.helm.sh/release-name'];
  const namespace = live.metadata.annotations?.['meta.helm.sh/release-namespace'];
  return name && namespace ? { cluster, namespace, name } : undefined;
}

export function takeoversAmong(operations: readonly Operation[]): Takeover[] {
  const groups = groupBy(operations, ({ helmRelease }) => helmRelease && stringifyJson(helmRelease));
  return [...groups.values()].flatMap((group) => {
    const release = group[0]?.helmRelease;
    return release ? [{ release, operations: group }] : [];
  });
}

/** The Secrets in which Helm keeps the revisions of a release, oldest first. */
export async function readRecords(cluster: ClusterReader, release: HelmRelease): Promise<KubeObject[]> {
  const options = { namespace: release.namespace, labelSelector: `owner=helm,name=${release.name}` };
  const { items } = await cluster.list({ apiVersion: 'v1', kind: 'Secret' }, options);
  return items.sort((a, b) => Number(a.metadata.labels?.version) - Number(b.metadata.labels?.version));
}

/** The value of a record's `data.release` once it lists none of the adopted objects, and what it then still lists. */
export function withoutAdopted(record: KubeObject, takeover: Takeover): { data: string; rest: KubeObject[] } {
  const stored = decode(stringAt(record, ['data', 'release']) ?? '');
  const adopted = new Set(takeover.operations.map(({ desired }) => desired.key));
  const { cluster, namespace } = takeover.release;
  // Helm puts an object that names no namespace into the release's, unless its kind has none.
  const isAdopted = (object: KubeObject): boolean =>
    [object.metadata.namespace ?? namespace, ''].some((candidate) => {
      const identity = { group: groupOf(object.apiVersion), kind: object.kind, name: nameOf(object) };
      return adopted.has(addressKey({ ...identity, cluster, namespace: candidate }));
    });
  const listed = readManifests(stored.manifest ?? '', nameOf(record), []).map(({ object }) => object);
  const rest = listed.filter((object) => !isAdopted(object));
  const manifest = rest.map((object) => `---\n${stringifyJson(object)}\n`).join('');
  // A delete hook is written to clean up after the whole release, which now lives on.
  const hooks = stored.hooks?.filter(({ events = [] }) => !events.some((event) => event.endsWith('-delete')));
  return { data: encode({ ...stored, manifest, hooks }), rest };
}

/** Says, for each Helm release that still claims an adopted object, what the run will do about it. */
export async function describeTakeovers(
  operations: readonly Operation[],
  clusters: Clusters,
): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const takeover of takeoversAmong(operations)) {
    const { release } = takeover;
    try {
      const latest = (await readRecords(await clusters.get(release.cluster), release)).at(-1);
      if (latest) problems.push(stillClaimed(takeover, withoutAdopted(latest, takeover).rest));
    } catch (error) {
      if (!hasReason(error, 'Forbidden')) throw error;
      problems.push(unreadable(release));
    }
  }
  return problems;
}

function stillClaimed({ release, operations }: Takeover, rest: readonly KubeObject[]): Problem {
  const { name, namespace } = release;
  const uninstall = `\`helm uninstall ${name} -n ${namespace}\``;
  const others = rest.map((object) => `${object.kind}/${nameOf(object)}`);
  return {
    severity: 'warning',
    code: 'up/helm-release',
    message: `The Helm release ${namespace}/${name} still claims ${operations.length} of these objects. They will be taken out of its records, so that Helm cannot delete them.`,
    next:
      others.length === 0
        ? `Afterwards, ${uninstall} removes only Helm's history.`
        : `Helm keeps ${shortList(others, OBJECTS_NAMED)}, which ${uninstall} would delete.`,
  };
}

function unreadable({ name, namespace }: HelmRelease): Problem {
  return {
    severity: 'error',
    code: 'up/helm-release',
    message: `The records of the Helm release ${namespace}/${name} cannot be read, so \`helm uninstall\` could still delete its objects.`,
    next: `Ask for the permission to list and patch Secrets in "${namespace}".`,
  };
}

/** Helm encodes gzipped JSON in base64, and a Secret's data is in base64 once more. */
function decode(data: string): StoredRelease {
  const compressed = Buffer.from(Buffer.from(data, 'base64').toString(), 'base64');
  return parseJson(gunzipSync(compressed).toString()) as StoredRelease;
}

function encode(release: StoredRelease): string {
  return Buffer.from(gzipSync(stringifyJson(release)).toString('base64')).toString('base64');
}
