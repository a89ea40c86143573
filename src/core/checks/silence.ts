import { isPattern, matchesPattern } from '../graph/patterns.js';
import type { Graph } from '../graph/store/graph.js';
import type { GraphNode } from '../graph/types.js';
import { groupBy, memoised } from '../objects/collections.js';
import { didYouMean } from '../objects/suggest.js';
import { knownCodes } from './registry.js';
import type {
  CheckName,
  CheckResult,
  CheckSettings,
  Finding,
  IgnoreEntry,
  SilencedFinding,
} from './types.js';

/** Each line of this annotation is a code and a reason, as in `graph/no-match: An operator makes the pods.` */
const ANNOTATION = 'keelson.dev/ignore';
const ANNOTATION_FIELD = ['metadata', 'annotations', ANNOTATION];

/** Gives findings the severities that the user chose, and sets aside those that the user silenced. */
export function applySettings(
  graph: Graph,
  found: readonly Finding[],
  { severities = {}, ignore = [] }: CheckSettings,
): Pick<CheckResult, 'findings' | 'silenced'> {
  const entriesFor = memoised((id: string) => [...annotatedEntries(graph.node(id)), ...ignore]);
  const findings: Finding[] = [];
  const silenced: SilencedFinding[] = [];
  for (const finding of found) {
    const severity = severities[finding.code] ?? finding.severity;
    const entry = entriesFor(finding.holder).find((each) => silences(each, finding));
    if (entry) silenced.push({ ...finding, reason: entry.reason });
    else if (severity === 'ignore') silenced.push({ ...finding, reason: 'Its severity is set to ignore.' });
    else findings.push({ ...finding, severity });
  }
  return { findings, silenced };
}

/** Warnings for the entries that silenced nothing, though their checks ran, and for those that cannot work. */
export function idleEntries(
  entries: readonly IgnoreEntry[],
  silenced: readonly Finding[],
  only?: readonly CheckName[],
): Finding[] {
  const codes = knownCodes();
  // A chart may annotate every object, so an entry for one object must not look at the findings of all.
  const byHolder = groupBy(silenced, ({ holder }) => holder);
  return entries.flatMap((entry): Finding[] => {
    const { code, object, reason, at } = entry;
    const checks = codes.get(code);
    const finding = {
      severity: 'warning',
      check: checks?.[0] ?? 'references',
      holder: object,
      target: object,
      part: code,
      field: '',
      at,
    } as const;
    if (!checks || reason === '') {
      const message = checks
        ? `The entry for ${code} gives no reason, so it has no effect.`
        : `No check has the code "${code}".`;
      const next = (!checks && didYouMean(code, codes.keys())) || 'Write each line as "code: reason".';
      return [{ ...finding, code: 'ignore/invalid', message, next }];
    }
    const hasRun = checks.every((check) => only?.includes(check) ?? true);
    const candidates = isPattern(object) ? silenced : (byHolder.get(object) ?? []);
    if (!hasRun || candidates.some((each) => silences(entry, each))) return [];
    const message = `This entry silences nothing: ${object} has no finding ${code}.`;
    return [{ ...finding, code: 'ignore/unused', message, next: 'Remove the entry.' }];
  });
}

export function annotatedEntries(node: GraphNode | undefined): IgnoreEntry[] {
  const annotation = node?.object.metadata.annotations?.[ANNOTATION];
  if (!node || typeof annotation !== 'string') return [];
  const lines = annotation.split('\n').filter((line) => line.trim() !== '');
  return lines.map((line) => {
    const [code = '', ...reason] = line.split(':');
    return {
      code: code.trim(),
      object: node.id,
      reason: reason.join(':').trim(),
      at: node.locate(ANNOTATION_FIELD),
    };
  });
}

function silences({ code, object, reason }: IgnoreEntry, finding: Finding): boolean {
  return reason !== '' && code === finding.code && matchesPattern(object, finding.holder);
}
