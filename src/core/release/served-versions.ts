import { hasReason } from '../cluster/errors.js';
import type { Snapshot, SnapshotItem } from '../ledger/format.js';
import type { Clusters } from '../ledger/session.js';
import { concurrently } from '../objects/concurrency.js';
import { KeelsonError, type Problem } from '../objects/errors.js';
import { groupOf, nameOf } from '../objects/object.js';
import { definedKind } from '../objects/scope.js';

/**
 * Moves the objects of an old revision to the API versions that the cluster serves today. An object that does not
 * fit the new version is left as it is in the cluster, so that the rest can be restored.
 */
export async function inServedVersions(
  snapshot: Snapshot,
  clusters: Clusters,
): Promise<{ snapshot: Snapshot; findings: Problem[] }> {
  const findings: Problem[] = [];
  const definitions = snapshot.waves
    .flat()
    .filter(({ object }) => object.kind === 'CustomResourceDefinition');
  const ownKinds = definitions.map(({ object }) => definedKind(object));

  async function move(item: SnapshotItem): Promise<SnapshotItem> {
    const { apiVersion, kind } = item.object;
    const group = groupOf(apiVersion);
    // The revision brings its own definition back, with the versions that it had.
    if (ownKinds.some((own) => own.group === group && own.kind === kind)) return item;
    const cluster = await clusters.get(item.cluster);
    const discovery = await cluster.discover();
    const served = discovery.preferred(group, kind);
    if (!served || discovery.find(item.object)) return item;
    const object = { ...item.object, apiVersion: served.apiVersion };
    const isGone = `The cluster no longer serves ${kind}/${nameOf(object)} as ${apiVersion}`;
    try {
      await cluster.apply(object, { dryRun: true, force: true });
      findings.push(
        warning('rollback/other-version', `${isGone}, so it is restored as ${served.apiVersion}.`),
      );
      return { ...item, object };
    } catch (error) {
      if (!(error instanceof KeelsonError) || hasReason(error, 'Unreachable')) throw error;
      findings.push(
        warning(
          'rollback/not-undone',
          `${isGone}, and refuses it as ${served.apiVersion}, so it stays as it is.`,
        ),
      );
      return { ...item, object, policy: { ...item.policy, applyOnce: [{ path: [], when: 'always' }] } };
    }
  }

  const waves = await concurrently(snapshot.waves, (wave) => concurrently(wave, move));
  return { snapshot: { ...snapshot, waves }, findings };
}

function warning(code: string, message: string): Problem {
  return { severity: 'warning', code, message };
}
