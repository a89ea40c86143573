import { compareFindings } from '../checks/compare.js';
import { type CheckOptions, runChecks } from '../checks/run.js';
import type { CheckResult, Finding, NotChecked } from '../checks/types.js';
import { qualifiedId } from '../graph/ids.js';
import type { GraphNode } from '../graph/types.js';
import type { SourcedObject } from '../objects/object.js';
import type { Unseen } from '../objects/unseen.js';
import { addPackEdges } from '../packs/rules.js';
import { buildGraph, type OpenGraph } from './open.js';

/** Runs the checks on one environment, with the settings of its project. */
export async function checkOpenGraph(opened: OpenGraph, options: CheckOptions = {}): Promise<CheckResult> {
  const { graph, inputs, clusters, packEdges } = opened;
  const shared: CheckOptions = {
    settings: inputs.settings,
    served: clusters.flatMap(({ live }) => live.snapshot.discovery.resources),
    ...options,
  };
  const result = await runChecks(graph, {
    ...shared,
    nodes: withoutContext(opened, options.nodes ?? graph.nodes()),
    sources: inputs.sources?.objects,
    faults: inputs.sources?.faults,
    packEdges,
  });
  const findings = await withoutOldFindings(opened, result.findings, shared);
  return {
    ...result,
    findings: inputs.sources?.hasOnlyDefaults ? findings.map(forgivingDefaults) : findings,
    notChecked: [...(inputs.sources?.unseen ?? []).map(asNotChecked), ...result.notChecked],
  };
}

/** A chart's default hosts and names stand for things that whoever installs it supplies. */
function forgivingDefaults(finding: Finding): Finding {
  const isFromValues = finding.code === 'graph/missing-object' && finding.at.from !== undefined;
  return isFromValues || finding.check === 'network' ? { ...finding, severity: 'warning' } : finding;
}

function withoutContext({ graph, inputs }: OpenGraph, nodes: readonly GraphNode[]): readonly GraphNode[] {
  if (inputs.context.length === 0) return nodes;
  const idsOf = (objects: readonly SourcedObject[]): Set<string> => {
    return new Set(objects.map(({ object }) => qualifiedId(graph.addressOf(object))));
  };
  const [context, own] = [idsOf(inputs.context), idsOf(inputs.sources?.objects ?? [])];
  return nodes.filter((node) => {
    const id = qualifiedId({ ...node, cluster: undefined });
    return own.has(id) || !context.has(id);
  });
}

/**
 * With sources laid over a cluster, the question is what they would break. So the problems that other objects
 * of the cluster already have are left out.
 */
async function withoutOldFindings(
  { graph, inputs, clusters }: OpenGraph,
  findings: Finding[],
  options: CheckOptions,
): Promise<Finding[]> {
  const ofLiveObjects = findings.filter(({ holder }) => graph.node(holder)?.live);
  if (!inputs.sources || ofLiveObjects.length === 0) return findings;
  const untouched = buildGraph({ ...inputs, sources: undefined, context: [] }, clusters);
  const packEdges = await addPackEdges(untouched, inputs.packs);
  const before = await runChecks(untouched, { ...options, nodes: undefined, packEdges });
  const old = new Set(compareFindings(before.findings, ofLiveObjects).unchanged);
  return findings.filter((finding) => !old.has(finding));
}

function asNotChecked({ message, at, next }: Unseen): NotChecked {
  return { check: 'references', code: 'source/unseen', message, at, next, count: 1, objects: [] };
}
