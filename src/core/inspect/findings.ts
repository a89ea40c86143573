import { compareFindings } from '../checks/compare.js';
import { type CheckOptions, runChecks } from '../checks/run.js';
import type { CheckResult, Finding } from '../checks/types.js';
import { addPackEdges } from '../packs/rules.js';
import { buildGraph, type OpenGraph } from './open.js';

/**
 * Runs the checks on an open graph. With sources laid over a cluster, the question is what they would
 * break, so the problems that other objects of the cluster already have are left out.
 */
export async function checkOpenGraph(opened: OpenGraph, options: CheckOptions = {}): Promise<CheckResult> {
  const { graph, inputs, clusters, packEdges } = opened;
  const served = clusters.flatMap(({ live }) => live.snapshot.discovery.resources);
  const result = await runChecks(graph, { sources: inputs.sources?.objects, packEdges, served, ...options });
  const isLive = ({ holder }: Finding): boolean => graph.node(holder)?.live === true;
  if (!inputs.sources || !result.findings.some(isLive)) return result;

  const untouched = buildGraph({ ...inputs, sources: undefined }, clusters);
  const before = await runChecks(untouched, {
    ...options,
    nodes: undefined,
    packEdges: await addPackEdges(untouched, inputs.packs),
    served,
  });
  const old = new Set(compareFindings(before.findings, result.findings.filter(isLive)).unchanged);
  return { ...result, findings: result.findings.filter((finding) => !old.has(finding)) };
}
