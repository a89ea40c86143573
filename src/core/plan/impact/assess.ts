import { compareFindings } from '../../checks/compare.js';
import { runChecks } from '../../checks/run.js';
import { neighbourReads, referrerReads, targetReads } from '../../graph/reads.js';
import { Graph } from '../../graph/store/graph.js';
import { deleteWithOwned, layOver } from '../../graph/store/overlay.js';
import { type Address, bareObject } from '../../ledger/address.js';
import type { Session } from '../../ledger/session.js';
import { append } from '../../objects/data.js';
import type { Problem } from '../../objects/errors.js';
import { addPackEdges } from '../../packs/rules.js';
import type { LateResources } from '../../workflow/late-resources.js';
import type { DesiredResource } from '../desired.js';
import type { Consent, Operation, Removal } from '../types.js';
import { judgeBroken } from './broken.js';
import { foreignContents } from './contents.js';
import { readIntoGraph } from './live-graph.js';
import { isOldPackFinding, packReads } from './packs.js';
import { type References, scopesOf, sourcedAs } from './references.js';
import { staleReaders } from './stale-readers.js';

interface Proposal {
  operations: readonly Operation[];
  removals: readonly Removal[];
  /** Objects that later batches will bring. They have been judged already. */
  coming?: readonly DesiredResource[];
  /** A namespace that will be there in time, though no operation creates it. */
  newNamespace?: Address;
  lateResources?: readonly LateResources[];
}

/** Lays a proposal over the live graph, and says what it would break or leave out of date. */
export async function assessImpact(
  session: Session,
  proposal: Proposal,
  { references, consent }: { references: References; consent: Consent },
): Promise<Problem[]> {
  const touched = [
    ...proposal.operations.filter(isWritten).map(({ desired }) => desired.address),
    ...proposal.removals.filter(isDeleted).map(({ entry }) => entry.address),
  ];
  const problems = [...(references.skippedPacks ?? [])];
  for (const cluster of new Set(touched.map((address) => address.cluster))) {
    append(problems, await assessCluster(session, cluster, partIn(cluster, proposal), references));
  }
  return problems.map((problem) => {
    if (problem.severity === 'warning') return problem;
    if (consent.force) return { ...problem, severity: 'warning' };
    const next = `${problem.next ?? ''} To go ahead all the same, add --force.`.trim();
    return { ...problem, next };
  });
}

async function assessCluster(
  { clusters, app }: Session,
  name: string,
  { operations, removals, coming = [], newNamespace, lateResources }: Proposal,
  references: References,
): Promise<Problem[]> {
  const cluster = await clusters.get(name);
  const addresses = [
    ...operations.map(({ desired }) => desired.address),
    ...removals.map(({ entry }) => entry.address),
  ];
  const discovery = await cluster.discover();
  const scopes = scopesOf(addresses, discovery.scopes());
  const graph = new Graph({ ...references, scopes, namespace: app.namespace });
  const written = operations.filter(isWritten);
  const deleted = removals.filter(isDeleted);
  const apply = written.map(({ desired, result }) => sourcedAs(desired, result));
  const forPacks = { packs: references.packs ?? [], served: discovery.resources };
  const desiredObjects = written.map(({ desired }) => desired.object);
  const changing = [...written, ...deleted].flatMap(({ live }) => live ?? []);
  const reads = [
    ...(await packReads(graph, { ...forPacks, written: apply, isDeleting: deleted.length > 0 })),
    ...targetReads(graph, desiredObjects),
    ...referrerReads(graph, changing),
    ...neighbourReads(graph, [...desiredObjects, ...changing]),
  ];
  const ownNamespaces = [...new Set(addresses.map(({ namespace }) => namespace).filter(Boolean))];
  const gaps = await readIntoGraph(graph, cluster, reads, ownNamespaces);

  for (const { desired, live } of operations)
    if (live) graph.upsert(sourcedAs(desired, live), { live: true });
  for (const desired of coming) if (!graph.nodeOf(desired.object)) graph.upsert(sourcedAs(desired));
  if (newNamespace) graph.upsert({ object: bareObject(newNamespace), origin: {} });
  const remove = deleted.map(({ entry }) => ({ ...entry.address, cluster: undefined }));
  const options = { isJudgedByServer: true, served: discovery.resources, settings: references.settings };
  const before = await runChecks(graph, options);
  deleteWithOwned(graph, remove);
  layOver(graph, apply);
  const packEdges = await addPackEdges(graph, forPacks.packs);
  const after = await runChecks(graph, { ...options, packEdges });
  const deletedIds = new Set(remove.map((address) => graph.index.idOf(address)));
  const introduced = compareFindings(before.findings, after.findings).introduced.filter(
    (finding) => !isOldPackFinding(graph, finding, deletedIds),
  );
  return [
    ...gaps,
    ...(packEdges?.warnings ?? []),
    ...staleReaders(graph, written),
    ...judgeBroken(introduced, { graph, removals, deletedIds, lateResources }),
    ...(await foreignContents(cluster, app, deleted)),
  ];
}

function partIn(
  cluster: string,
  { operations, removals, coming, newNamespace, lateResources }: Proposal,
): Proposal {
  return {
    lateResources,
    operations: operations.filter(({ desired }) => desired.address.cluster === cluster),
    removals: removals.filter(({ entry }) => entry.address.cluster === cluster),
    coming: coming?.filter(({ address }) => address.cluster === cluster),
    newNamespace: newNamespace?.cluster === cluster ? newNamespace : undefined,
  };
}

function isWritten({ action, isGuest }: Operation): boolean {
  return action !== 'unchanged' && !isGuest;
}

function isDeleted({ action }: Removal): boolean {
  return action === 'delete';
}
