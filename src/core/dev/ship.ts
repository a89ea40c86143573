import type { RunOptions } from '../apply/approval.js';
import { pollUntil } from '../cluster/poll.js';
import { describeApp, isOwnedBy } from '../ledger/app.js';
import { Ledger } from '../ledger/ledger.js';
import type { Session } from '../ledger/session.js';
import { concurrently } from '../objects/concurrency.js';
import { WorkError } from '../objects/errors.js';
import type { Resource } from '../objects/resource.js';
import type { PlanSummary } from '../plan/summary.js';
import { buildImages } from '../release/build-images.js';
import { type DownResult, down } from '../release/down.js';
import { up } from '../release/up.js';
import { type Containers, findContainers } from './pod/find.js';
import type { Workspace } from './workspace.js';

interface ShipWorkspaceOptions extends RunOptions {
  skipBuild: boolean;
  /** Is called when a plan has passed its checks, before anything is written. */
  onAccepted(): void;
}

/** Ships a workspace as `up` would, and gives its containers once they run. */
export async function shipWorkspace(
  session: Session,
  workspace: Workspace,
  options: ShipWorkspaceOptions,
): Promise<Containers> {
  const builds = options.skipBuild ? [] : workspace.builds;
  const prepare = builds.length > 0 ? () => buildImages(builds, session) : undefined;
  const release = { resources: await resourcesOf(session, workspace), healthChecks: [], workflows: [] };
  function show(plan: PlanSummary): void {
    options.show(plan);
    if (plan.findings.every(({ severity }) => severity !== 'error')) options.onAccepted();
  }
  await up(session, release, { ...options, prepare, show });

  // Just after a Pod is deleted, its Deployment still counts as healthy.
  let containers: Containers | undefined;
  async function areRunning(): Promise<boolean> {
    containers = await findContainers(session.clusters.home, workspace, session.signal);
    return containers !== undefined;
  }
  await pollUntil(areRunning, options.timeoutMs, session.signal);
  if (containers) return containers;
  const { name, namespace } = workspace.app;
  throw new WorkError(`The containers of ${describeApp(workspace.app)} are not running.`, {
    code: 'dev/not-running',
    next: `See \`keelson status --name ${name} -n ${namespace}\`.`,
  });
}

/** Removes what was shipped, except for data. Gives undefined if nothing was. */
export async function removeWorkspace(
  session: Session,
  options: RunOptions,
): Promise<DownResult | undefined> {
  return (await Ledger.open(session)).exists ? down(session, options) : undefined;
}

/** A Kubernetes component has the same name in both apps. If `up` has shipped it, it is used as it is. */
function resourcesOf(
  { clusters, signal }: Session,
  { objects, deployedApp }: Workspace,
): Promise<Resource[]> {
  return concurrently(objects, async (source) => {
    const { apiVersion, kind, metadata } = source.object;
    const { name, namespace = deployedApp.namespace } = metadata;
    const live = name
      ? await clusters.home.get({ apiVersion, kind, namespace, name }, { signal })
      : undefined;
    return live && isOwnedBy(live, deployedApp) ? { source, policy: { readOnly: true } } : { source };
  });
}
