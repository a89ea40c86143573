import type { Address, ExtraEdge, GraphNode, GroupKind } from '../graph/types.js';
import { describeType, isMap } from '../objects/data.js';
import { stringifyJson } from '../objects/json.js';
import type { Outcome, Rule } from './types.js';

/* What a rule is given, and what it must give back: KubeAtlas's `rego_api: v1`. */

export function matches({ match }: Rule, { group, kind }: GroupKind): boolean {
  if (match.kind === '') return match.group === '' || match.group === group;
  return match.kind === kind && match.group === group;
}

/** Rules expect a name and a namespace, which a file may leave out. A cluster-scoped object has ''. */
export function inputFor({ object, name, namespace }: GraphNode): string {
  return stringifyJson({
    ...object,
    metadata: { ...object.metadata, name, namespace },
  });
}

class BadEdge extends Error {}

/** The edges in what a rule gave for an object, or why there are none. */
export function edgesIn(outcome: Outcome, referrer: GraphNode): { edges: ExtraEdge[]; failure?: string } {
  if ('failure' in outcome) return { edges: [], failure: outcome.failure };
  try {
    return { edges: [outcome.value ?? []].flat().map((entry) => edgeIn(entry, referrer)) };
  } catch (error) {
    if (error instanceof BadEdge) return { edges: [], failure: error.message };
    throw error;
  }
}

function edgeIn(entry: unknown, referrer: GraphNode): ExtraEdge {
  if (!isMap(entry)) throw new BadEdge(`it gave ${describeType(entry)} in place of an edge`);
  const type = textIn(entry.type, 'type');
  const from = endIn(entry.from, 'from');
  const to = endIn(entry.to, 'to');
  // The end of an edge names no API group. We know the group only when that end is the object itself.
  const { group, kind, namespace, name } = referrer;
  const itself = { group, kind, namespace, name };
  if (isReferrer(from, referrer)) return { type, from: itself, to };
  return { type, from, to: isReferrer(to, referrer) ? itself : to };
}

/** The rule may know that a kind has no namespace, where files without the kind's CRD do not say. */
function isReferrer({ kind, name, namespace }: Address, referrer: GraphNode): boolean {
  return (
    kind === referrer.kind && name === referrer.name && (namespace === referrer.namespace || namespace === '')
  );
}

function endIn(end: unknown, side: string): Address {
  if (!isMap(end)) throw new BadEdge(`it gave an edge whose "${side}" is not {kind, name, namespace}`);
  const namespace = end.namespace ? textIn(end.namespace, `${side}.namespace`, /^[^:/]+$/) : '';
  return {
    kind: textIn(end.kind, `${side}.kind`, /^[^./]+$/),
    namespace,
    name: textIn(end.name, `${side}.name`),
  };
}

/** The patterns exclude the characters that separate the parts of an id. */
function textIn(value: unknown, field: string, pattern: RegExp = /./s): string {
  if (typeof value === 'string' && pattern.test(value)) return value;
  const found = typeof value === 'string' ? stringifyJson(value) : describeType(value);
  throw new BadEdge(`it gave an edge whose "${field}" is ${value === undefined ? 'missing' : found}`);
}
