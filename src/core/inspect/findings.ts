import { newFindings } from '../graph/check/change.js';
import {
  byPlace,
  type CheckOptions,
  type CheckResult,
  checkGraph,
  type Finding,
} from '../graph/check/check.js';
import { findDuplicates } from '../graph/check/duplicates.js';
import { findMisnamedKinds } from '../graph/check/kinds.js';
import { findMistakes } from '../graph/check/mistakes.js';
import type { GraphNode } from '../graph/types.js';
import { danglingEdges } from '../packs/findings.js';
import { buildGraph, type OpenGraph } from './open.js';

/**
 * Broken references and duplicates. With sources laid over a cluster, the question is what they would
 * break, so faults that other objects of the cluster already have are left out.
 */
export function checkOpenGraph(opened: OpenGraph, options: CheckOptions = {}): CheckResult {
  const { graph, inputs } = opened;
  const { findings: checked, summary } = checkGraph(graph, options);
  const findings = [...checked, ...packFindings(opened, checked, options.holders)].sort(byPlace);
  if (!inputs.sources) return { findings, summary };
  const isLive = ({ holder }: Finding): boolean => graph.node(holder)?.live === true;
  const own = findings.filter((finding) => !isLive(finding));
  const brought = broughtBySources(opened, findings.filter(isLive), options);
  const { objects } = inputs.sources;
  const hasNodeEach = opened.clusters.length === 0 && graph.size === objects.length;
  const duplicates = hasNodeEach ? [] : findDuplicates(graph, objects, options.holders);
  const mistakes = [...findMisnamedKinds(graph, options.holders), ...findMistakes(graph, options.holders)];
  return { findings: [...own, ...brought, ...duplicates, ...mistakes].sort(byPlace), summary };
}

/** What the edges of packs add to the findings that are `known`. */
export function packFindings(
  { graph, inputs, clusters, packEdges }: OpenGraph,
  known: readonly Finding[],
  holders?: readonly GraphNode[],
): Finding[] {
  if (!packEdges) return [];
  // Sources take no object away, so they cannot be why a live object's edge leads nowhere.
  const answerable = (holders ?? graph.nodes()).filter(({ live }) => !(live && inputs.sources));
  const served = clusters.flatMap(({ live }) => live.snapshot.discovery.resources);
  return danglingEdges(graph, packEdges, { holders: answerable, known, served });
}

function broughtBySources(
  { inputs, clusters }: OpenGraph,
  findings: Finding[],
  options: CheckOptions,
): Finding[] {
  if (findings.length === 0) return [];
  const untouched = buildGraph({ ...inputs, sources: undefined }, clusters);
  return newFindings(checkGraph(untouched, { reportUnknown: options.reportUnknown }).findings, findings);
}
