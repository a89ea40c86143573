import { Ledger } from '../../ledger/ledger.js';
import type { Session } from '../../ledger/session.js';
import type { KubeObject } from '../../objects/object.js';
import { readObjects } from '../../plan/read-live.js';

/** The live Secrets that the app's ledger lists. Their values are masked in what its Pods write. */
export async function readAppSecrets(session: Session): Promise<KubeObject[]> {
  const { entries } = await Ledger.open(session);
  const addresses = [...entries.values()].map(({ address }) => address);
  const secrets = addresses.filter(({ group, kind }) => group === '' && kind === 'Secret');
  return [...(await readObjects(session.clusters, secrets)).values()];
}
