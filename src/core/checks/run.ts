import { setImmediate } from 'node:timers/promises';
import { isHost } from '../graph/facts/types.js';
import { compareText } from '../graph/ids.js';
import { isActive } from '../graph/owners.js';
import type { Graph } from '../graph/store/graph.js';
import { withNames } from '../graph/store/overlay.js';
import type { GraphNode } from '../graph/types.js';
import { append } from '../objects/data.js';
import type { SourcedObject } from '../objects/object.js';
import { describePath, type FieldPath } from '../objects/origin.js';
import { UNKNOWN_REFERENCE } from './references/broken.js';
import { CHECKS } from './registry.js';
import { applySettings } from './silence.js';
import type {
  Check,
  CheckInputs,
  CheckName,
  CheckResult,
  CheckSettings,
  Finding,
  NotChecked,
  ObjectCheck,
  Report,
} from './types.js';

export interface CheckOptions extends CheckInputs {
  /** Default: every check. */
  only?: readonly CheckName[];
  /** The objects to check. Default: all of the graph. */
  nodes?: readonly GraphNode[];
  settings?: CheckSettings;
  /** A dry run on a real API server has judged the objects, so the checks that predict it are left out. */
  isJudgedByServer?: boolean;
}

interface Subject {
  node: GraphNode;
  /** Absent for an object of a cluster. */
  source?: SourcedObject;
}

/** After this many objects a check pauses, so that the explorer and the server keep answering. */
const OBJECTS_PER_TURN = 500;

/** Runs the checks on the objects of a graph. */
export async function runChecks(graph: Graph, options: CheckOptions = {}): Promise<CheckResult> {
  const { nodes = graph.nodes(), sources = [] } = options;
  const written = writtenObjects(graph, sources);
  const all = nodes.map((node) => ({ node, source: written.get(node) }));
  const fromSources = all.filter(({ node }) => !node.live);
  const active = all.filter(({ node }) => isActive(graph, node));
  const findings: Finding[] = [];
  const notChecked = new Map<string, NotChecked>();
  const refusedFields = new Set<string>();

  for (const check of CHECKS.filter((each) => isSelected(each, options))) {
    const subjects = check.predictsServer ? fromSources : active;
    const checkObject = await check.prepare({
      ...options,
      graph,
      written,
      get nodes() {
        return subjects.map(({ node }) => node);
      },
      notChecked: (node, code, message) => count(notChecked, { check: check.name, code, message }, node),
    });
    const found = await findingsOf(check, checkObject, subjects);
    // A field that the server refuses is one mistake, however many checks notice it.
    append(
      findings,
      found.filter((finding) => !refusedFields.has(fieldKey(finding))),
    );
    const refused = check.predictsServer ? found.filter(({ severity }) => severity === 'error') : [];
    for (const finding of refused) refusedFields.add(fieldKey(finding));
  }

  const skipped = [...notChecked.values()];
  const summary = {
    objects: nodes.length,
    references: active.reduce(
      (sum, { node }) => sum + node.facts.references.filter((each) => !isHost(each)).length,
      0,
    ),
    unknown: skipped.reduce((sum, each) => sum + (each.code === UNKNOWN_REFERENCE ? each.count : 0), 0),
  };
  return {
    ...applySettings(graph, findings.sort(byPlace), options.settings ?? {}),
    notChecked: skipped,
    summary,
  };
}

async function findingsOf(
  check: Check,
  checkObject: ObjectCheck,
  subjects: readonly Subject[],
): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (let start = 0; start < subjects.length; start += OBJECTS_PER_TURN) {
    if (start > 0) await setImmediate();
    subjects.slice(start, start + OBJECTS_PER_TURN).forEach(({ node, source }) => {
      const reports = checkObject(node, source?.object ?? node.object);
      if (reports.length === 0) return;
      const visible = reports.filter(({ field }) => !isEncrypted(field, source));
      append(
        findings,
        visible.map((report) => findingOf(check, node, report)),
      );
    });
  }
  return findings;
}

export function byPlace(a: Finding, b: Finding): number {
  return (
    compareText(a.at.file ?? '', b.at.file ?? '') ||
    (a.at.line ?? 0) - (b.at.line ?? 0) ||
    compareText(a.holder, b.holder) ||
    compareText(a.field, b.field)
  );
}

function fieldKey({ holder, field }: Finding): string {
  return `${holder} ${field}`;
}

function isSelected({ name, predictsServer }: Check, { only, isJudgedByServer }: CheckOptions): boolean {
  if (predictsServer && isJudgedByServer) return false;
  return only === undefined || only.includes(name);
}

/** The graph masks Secrets and names the objects that have only `generateName`. Checks need the originals. */
function writtenObjects(graph: Graph, sources: readonly SourcedObject[]): Map<GraphNode, SourcedObject> {
  const written = new Map<GraphNode, SourcedObject>();
  const named = withNames(sources);
  const { clusters } = graph;
  for (const [index, source] of sources.entries()) {
    for (const cluster of clusters) {
      const node = graph.nodeOf(named[index]?.object ?? source.object, { cluster });
      if (node) written.set(node, source);
    }
  }
  return written;
}

/** An encrypted field holds a placeholder, so nothing can be said about it. */
function isEncrypted(field: FieldPath, source: SourcedObject | undefined): boolean {
  return source?.unknownFields?.some((path) => path.every((key, index) => key === field[index])) ?? false;
}

function findingOf(check: Check, node: GraphNode, report: Report): Finding {
  const { code, field, message, next, part } = report;
  return {
    severity: report.severity ?? check.codes[code] ?? 'warning',
    code,
    check: check.name,
    holder: node.id,
    target: report.target ?? node.id,
    part,
    field: describePath(field),
    message,
    at: report.at ?? node.locate(field),
    next,
  };
}

function count(
  entries: Map<string, NotChecked>,
  reason: Pick<NotChecked, 'check' | 'code' | 'message'>,
  { id }: GraphNode,
): void {
  const entry = entries.get(reason.message) ?? { ...reason, count: 0, objects: [] };
  entries.set(reason.message, entry);
  entry.count++;
  if (entry.objects.at(-1) !== id) entry.objects.push(id);
}
