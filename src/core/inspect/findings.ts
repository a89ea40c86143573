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
import type { Graph } from '../graph/store/graph.js';
import type { GraphNode } from '../graph/types.js';
import { danglingEdges } from '../packs/findings.js';
import { buildGraph, type OpenGraph } from './open.js';

/**
 * Every finding. With sources laid over a cluster, the question is what they would break, so
 * faults that other objects of the cluster already have are left out.
 */
export function checkOpenGraph(opened: OpenGraph, options: CheckOptions = {}): CheckResult {
  const { graph, inputs } = opened;
  const { holders = graph.nodes() } = options;
  const { findings: checked, summary } = checkGraph(graph, { ...options, holders });
  const references = [...checked, ...packFindings(opened, checked, holders)];
  if (!inputs.sources) return { findings: references.sort(byPlace), summary };
  const isLive = ({ holder }: Finding): boolean => graph.node(holder)?.live === true;
  const findings = [
    ...references.filter((finding) => !isLive(finding)),
    ...causedBySources(opened, references.filter(isLive), options),
    ...duplicateFindings(opened, holders),
    ...objectFindings(graph, holders),
  ];
  return { findings: findings.sort(byPlace), summary };
}

/** What is wrong within each object, whatever the others are. */
export function objectFindings(graph: Graph, holders: readonly GraphNode[]): Finding[] {
  return [...findMisnamedKinds(graph, holders), ...findMistakes(graph, holders)];
}

export function duplicateFindings(
  { graph, inputs, clusters }: OpenGraph,
  holders: readonly GraphNode[],
): Finding[] {
  const objects = inputs.sources?.objects ?? [];
  const isEachObjectANode = clusters.length === 0 && graph.size === objects.length;
  return isEachObjectANode ? [] : findDuplicates(graph, objects, holders);
}

/** What the edges of packs add to the findings that are `known`. */
export function packFindings(
  { graph, inputs, clusters, packEdges }: OpenGraph,
  known: readonly Finding[],
  holders: readonly GraphNode[],
): Finding[] {
  if (!packEdges) return [];
  // Sources take no object away, so they cannot be why a live object's edge leads nowhere.
  const responsible = holders.filter(({ live }) => !(live && inputs.sources));
  const served = clusters.flatMap(({ live }) => live.snapshot.discovery.resources);
  return danglingEdges(graph, packEdges, { holders: responsible, known, served });
}

/** Those of the findings that the clusters do not have without the sources. */
function causedBySources(
  { inputs, clusters }: OpenGraph,
  findings: Finding[],
  options: CheckOptions,
): Finding[] {
  if (findings.length === 0) return [];
  const untouched = buildGraph({ ...inputs, sources: undefined }, clusters);
  return newFindings(checkGraph(untouched, { reportUnknown: options.reportUnknown }).findings, findings);
}
