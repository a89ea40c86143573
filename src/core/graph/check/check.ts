import type { Problem } from '../../objects/errors.js';
import { describePath, type Origin } from '../../objects/origin.js';
import { isNamed, type Selection } from '../facts/types.js';
import { compareText, plainId } from '../ids.js';
import { describeSelector } from '../labels.js';
import { isActiveHolder } from '../owners.js';
import type { Graph } from '../store/graph.js';
import type { GraphNode } from '../types.js';
import { Adviser } from './advice.js';
import { type BrokenReference, explain } from './explain.js';
import { faultsOf, isError } from './verdict.js';

export interface Finding extends Problem {
  /** The id of the object that holds the reference. */
  holder: string;
  /** The id of what it names; for a selector, an id with the selector in place of the name. */
  target: string;
  /** The key or port that the target lacks. */
  part?: string;
  /** The holder's field. */
  field: string;
  at: Origin;
}

export interface CheckOptions {
  /** The objects whose references are checked. Default: all. */
  holders?: readonly GraphNode[];
  /** Also report, as warnings, the references that lead where nothing was read. */
  reportUnknown?: boolean;
}

export interface CheckResult {
  findings: Finding[];
  /** How many objects and references were checked, and how many of the references are unknown. */
  summary: { objects: number; references: number; unknown: number };
}

/** Finds the broken references. The result is in the order of the user's files. */
export function checkGraph(
  graph: Graph,
  { holders = graph.nodes(), reportUnknown }: CheckOptions = {},
): CheckResult {
  const adviser = new Adviser(graph);
  const findings: Finding[] = [];
  const summary = { objects: holders.length, references: 0, unknown: 0 };
  for (const holder of holders.filter((node) => isActiveHolder(graph, node))) {
    summary.references += holder.facts.references.length;
    for (const reference of holder.facts.references) {
      for (const fault of faultsOf(graph, holder, reference)) {
        if (fault.what === 'unknown') summary.unknown++;
        if (fault.what === 'unknown' && !reportUnknown) continue;
        findings.push(findingOf(graph, { holder, reference, fault }, adviser));
      }
    }
  }
  return { findings: findings.sort(byPlace), summary };
}

export function byPlace(a: Finding, b: Finding): number {
  return (
    compareText(a.at.file ?? '', b.at.file ?? '') ||
    (a.at.line ?? 0) - (b.at.line ?? 0) ||
    compareText(a.holder, b.holder) ||
    compareText(a.field, b.field)
  );
}

function findingOf(graph: Graph, broken: BrokenReference, adviser: Adviser): Finding {
  const { holder, reference, fault } = broken;
  const field = 'wanted' in fault ? fault.wanted.at : reference.field;
  const { predicate, next } = explain(broken, adviser);
  const where = holder.live && holder.namespace !== '' ? ` in ${holder.namespace}` : '';
  return {
    severity: isError(reference, fault) ? 'error' : 'warning',
    code: `graph/${fault.what}`,
    holder: holder.id,
    target: isNamed(reference)
      ? graph.index.idOf(reference.target)
      : selectionId(reference.selection, holder),
    part: 'wanted' in fault ? fault.wanted.value : undefined,
    field: describePath(field),
    message: `${holder.kind} "${holder.name}"${where} ${predicate}.`,
    at: holder.locate(field),
    next,
  };
}

function selectionId({ kind, namespaces, labels, description }: Selection, { cluster }: GraphNode): string {
  return plainId({
    cluster,
    namespace: namespaces?.[0] ?? '*',
    kind,
    name: `{${description ?? describeSelector(labels)}}`,
  });
}
