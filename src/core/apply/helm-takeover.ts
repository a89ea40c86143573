import { nameOf } from '../objects/object.js';
import { readRecords, takeoversAmong, withoutAdopted } from '../plan/helm-releases.js';
import type { Operation } from '../plan/types.js';
import { leasedAccess, type WriteContext } from './context.js';

/**
 * Takes adopted objects out of every revision of the Helm releases that list them. This comes before the objects
 * are written, since that removes the annotations by which a later run could find their release.
 */
export async function takeOverFromHelm(
  operations: readonly Operation[],
  context: WriteContext,
): Promise<void> {
  for (const takeover of takeoversAmong(operations)) {
    const { release } = takeover;
    const records = await readRecords(await context.session.clusters.get(release.cluster), release);
    const cluster = await leasedAccess(context, release.cluster);
    for (const record of records) {
      const { namespace, resourceVersion } = record.metadata;
      const patch = {
        metadata: { resourceVersion },
        data: { release: withoutAdopted(record, takeover).data },
      };
      await cluster.patch({ apiVersion: 'v1', kind: 'Secret', namespace, name: nameOf(record) }, patch);
    }
  }
}
