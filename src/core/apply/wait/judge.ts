import { applicationHealth, isApplication } from '../../health/application.js';
import { healthOf } from '../../health/index.js';
import type { HealthCheck, HealthReport } from '../../health/report.js';
import { type Address, addressKey, describeAddress } from '../../ledger/address.js';
import type { Clusters } from '../../ledger/session.js';
import type { ObjectRef } from '../../oam/health.js';
import { uniqueBy } from '../../objects/collections.js';
import { stringAt } from '../../objects/data.js';
import { groupOf, type KubeObject } from '../../objects/object.js';
import { readObjects } from '../../plan/read-live.js';

export interface Verdict {
  address: Address;
  live?: KubeObject;
  report: HealthReport;
}

type Live = ReadonlyMap<string, KubeObject>;

/** Reads these objects and judges each: by its definition's policy if it has one, else by its own status. */
export async function judge(
  clusters: Clusters,
  addresses: readonly Address[],
  checks: readonly HealthCheck[],
): Promise<Verdict[]> {
  const wanted = new Map(addresses.map((address) => [addressKey(address), address]));
  const relevant = checks.filter((check) =>
    subjectsOf(check).some((subject) => wanted.has(addressKey(subject))),
  );
  const live = await readObjects(
    clusters,
    uniqueBy([...addresses, ...relevant.flatMap(subjectsOf)], addressKey),
  );
  const verdicts = new Map<string, Verdict>();
  for (const [key, address] of wanted) {
    const object = live.get(key);
    verdicts.set(key, { address, live: object, report: ownReport(address, object) });
  }
  for (const check of relevant) await applyCheck(verdicts, check, live);
  return [...verdicts.values()];
}

function ownReport(address: Address, live: KubeObject | undefined): HealthReport {
  const id = describeAddress(address);
  if (!live) return { id, state: 'missing', message: 'not in the cluster' };
  if (isApplication(address)) return { id, ...applicationHealth(live) };
  if (awaitsConsumer(live)) return { id, state: 'healthy', message: 'not bound until a Pod uses it' };
  return { id, ...healthOf(live) };
}

/** Nobody has been asked for this claim's volume. A Pod that needs it is waited for in its own right. */
function awaitsConsumer(claim: KubeObject): boolean {
  const isPending =
    claim.kind === 'PersistentVolumeClaim' && stringAt(claim, ['status', 'phase']) === 'Pending';
  const isProvisioning =
    claim.metadata.annotations?.['volume.kubernetes.io/storage-provisioner'] !== undefined;
  const hasClass = Boolean(stringAt(claim, ['spec', 'storageClassName']));
  return isPending && hasClass && !isProvisioning && !claim.metadata.deletionTimestamp;
}

/** A check speaks for all of its objects, and its message goes to the first. */
async function applyCheck(
  verdicts: ReadonlyMap<string, Verdict>,
  check: HealthCheck,
  live: Live,
): Promise<void> {
  const { evaluateHealth } = await import('../../oam/health.js');
  const result = evaluateHealth(check, (ref) => live.get(addressKey(addressOf(ref, check))));
  for (const [index, subject] of subjectsOf(check).entries()) {
    const report = verdicts.get(addressKey(subject))?.report;
    if (!report || report.state === 'missing' || report.state === 'terminating') continue;
    // A policy cannot tell "not yet" from "never", so an object's own failure stands, with its reason.
    if (report.state === 'failed' && !(check.healthPolicy && result.healthy)) continue;
    if (check.healthPolicy) report.state = result.healthy ? 'healthy' : 'progressing';
    if (index > 0) {
      if (report.state === 'progressing') report.message ||= 'the rest of its component is not healthy yet';
      continue;
    }
    report.message = result.message || report.message;
    report.details = result.details;
  }
}

function subjectsOf(check: HealthCheck): Address[] {
  return [check.output ?? [], Object.values(check.outputs)].flat().map((ref) => addressOf(ref, check));
}

function addressOf(ref: ObjectRef, { cluster }: HealthCheck): Address {
  return { ...ref, cluster, group: groupOf(ref.apiVersion), namespace: ref.namespace ?? '' };
}
