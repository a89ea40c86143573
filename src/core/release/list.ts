import type { App } from '../ledger/app.js';
import type { Revision } from '../ledger/format.js';
import { Lease } from '../ledger/lease.js';
import { findLedgers, LedgerSecrets } from '../ledger/secrets.js';
import type { Clusters } from '../ledger/session.js';
import { concurrently } from '../objects/concurrency.js';
import { KeelsonError, type Problem } from '../objects/errors.js';

export interface ListedApp extends App, Partial<Pick<Revision, 'status' | 'time' | 'objects'>> {
  /** The latest one. Absent, like the fields that describe it, if the ledger cannot be read. */
  revision?: number;
}

/** The apps of one namespace, or of all. A ledger that cannot be read is a warning, and hides no other. */
export async function listApps(
  clusters: Clusters,
  namespace: string | undefined,
): Promise<{ apps: ListedApp[]; warnings: Problem[] }> {
  const warnings: Problem[] = [];
  const apps = await concurrently(await findLedgers(clusters.home, namespace), async (app) => {
    try {
      return { ...app, ...(await latestRevisionOf(app, clusters)) };
    } catch (error) {
      if (!(error instanceof KeelsonError)) throw error;
      warnings.push({ severity: 'warning', code: error.code, message: error.message, next: error.next });
      return app;
    }
  });
  return { apps, warnings };
}

async function latestRevisionOf(app: App, clusters: Clusters): Promise<Omit<ListedApp, keyof App>> {
  const latest = (await new LedgerSecrets(clusters.home, app).readHead())?.head.revisions.at(-1);
  if (!latest) return {};
  const { number, status, time, objects } = latest;
  const wasKilled = status === 'running' && !(await Lease.seemsHeld({ clusters, app }));
  return { revision: number, status: wasKilled ? 'interrupted' : status, time, objects };
}
