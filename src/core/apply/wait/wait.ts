import { pollUntil } from '../../cluster/poll.js';
import { isApplication, isUnattended } from '../../health/application.js';
import type { HealthCheck } from '../../health/report.js';
import { addressKey } from '../../ledger/address.js';
import type { Session } from '../../ledger/session.js';
import { concurrently } from '../../objects/concurrency.js';
import { stringAt } from '../../objects/data.js';
import { failIfErrors, type Problem } from '../../objects/errors.js';
import type { KubeObject } from '../../objects/object.js';
import type { DesiredResource } from '../../plan/desired.js';
import { diagnose } from './diagnose.js';
import { judge, type Verdict } from './judge.js';

/** Diagnosing an object takes several requests, and the first few failures usually explain the rest. */
const MAX_DIAGNOSED = 10;
/** A KubeVela controller that is running reports on a new Application within this time. */
const CONTROLLER_MS = 5_000;

/** Waits until all are healthy, and gives them as they then are. A failure says what their Pods say. */
export async function awaitHealth(
  session: Session,
  resources: readonly DesiredResource[],
  checks: readonly HealthCheck[],
  timeoutMs: number,
): Promise<Map<string, KubeObject | undefined>> {
  const started = performance.now();
  const verdicts = new Map<string, Verdict>();
  let pending = resources;
  const verdictOn = ({ key }: DesiredResource): Verdict => verdicts.get(key) as Verdict;
  async function isDecided(): Promise<boolean> {
    const addresses = pending.map(({ address }) => address);
    const latest = await judge(session.clusters, addresses, checks);
    for (const verdict of latest) verdicts.set(addressKey(verdict.address), verdict);
    session.report({ type: 'health', reports: latest.map(({ report }) => report) });
    pending = pending.filter((desired) => verdictOn(desired).report.state !== 'healthy');
    const open = pending.map(verdictOn);
    if (open.length === 0 || open.some(hasFailed)) return true;
    const givesUp = performance.now() - started > CONTROLLER_MS && open.every(lacksController);
    if (givesUp) session.report({ type: 'warnings', problems: open.map(noController) });
    return givesUp;
  }

  const inTime = await pollUntil(isDecided, timeoutMs, session.signal);
  const toReport = inTime ? pending.filter((desired) => hasFailed(verdictOn(desired))) : pending;
  const problems = await concurrently(toReport.entries(), async ([index, desired]) => {
    const verdict = verdictOn(desired);
    const details = index < MAX_DIAGNOSED ? await diagnose(session.clusters, verdict) : [];
    return unhealthy(desired, verdict, details, timeoutMs);
  });
  failIfErrors(problems);
  return new Map([...verdicts].map(([key, { live }]) => [key, live]));
}

/** A Pod whose container crashes is restarted, and often recovers once what it needs is up. */
function hasFailed({ report, live }: Verdict): boolean {
  const isRestarted = live?.kind === 'Pod' && stringAt(live, ['status', 'phase']) !== 'Failed';
  return report.state === 'missing' || (report.state === 'failed' && !isRestarted);
}

function lacksController({ address, live }: Verdict): boolean {
  return live !== undefined && isApplication(address) && isUnattended(live);
}

function noController({ report }: Verdict): Problem {
  return {
    severity: 'warning',
    code: 'up/no-controller',
    message: `No KubeVela controller has taken up ${report.id}, so none of its workloads were waited for.`,
    next: 'Check that one is running, and follow it with `keelson status`.',
  };
}

function unhealthy(
  desired: DesiredResource,
  verdict: Verdict,
  details: string[],
  timeoutMs: number,
): Problem {
  const { id, message } = verdict.report;
  const isFinal = hasFailed(verdict);
  const headline = isFinal ? `${id} has failed` : `${id} is not healthy after ${timeoutMs / 1000} s`;
  return {
    severity: 'error',
    code: isFinal ? 'up/unhealthy' : 'up/timeout',
    message: [message ? `${headline}: ${message}` : `${headline}.`, ...details].join('\n'),
    at: desired.source.origin,
    next: `Fix it and run \`keelson up\` again${isFinal ? '' : ', allow a longer --timeout'}, or go back with \`keelson rollback\`.`,
  };
}
