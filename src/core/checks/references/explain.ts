import { ANY_KIND, isNamed, POD, type Reference, type Selection } from '../../graph/facts/types.js';
import { describeSelector } from '../../graph/labels.js';
import type { Fault, MissingPart } from '../../graph/resolve/faults.js';
import type { Address, GraphNode } from '../../graph/types.js';
import type { Adviser } from './advice.js';

export interface BrokenReference {
  referrer: GraphNode;
  reference: Reference;
  fault: Fault;
}

interface Explanation {
  /** The end of the sentence that starts with the referrer. */
  predicate: string;
  next: string;
}

export function explain(broken: BrokenReference, adviser: Adviser): Explanation {
  const { referrer, reference, fault } = broken;
  if ('needed' in fault) return explainMissingPart(broken, fault, adviser);
  const action = isNamed(reference)
    ? `refers to ${describeTarget(reference.target, referrer)}`
    : `looks for ${describeSelection(reference.selection)}`;
  if (fault.what === 'unknown') {
    return { predicate: `${action}, which could not be checked`, next: adviser.forUnknown(referrer) };
  }
  if (!isNamed(reference)) {
    return {
      predicate: `${action}, and there is none`,
      next: adviser.forNoMatch(reference.selection, referrer),
    };
  }
  const { target } = reference;
  if (fault.what === 'no-grant') {
    return {
      predicate: `${action}, but no ReferenceGrant allows that`,
      next: `Add a ReferenceGrant to ${target.namespace}, from ${referrer.kind} in ${referrer.namespace} to ${target.kind}.`,
    };
  }
  return { predicate: `${action}, which does not exist`, next: adviser.forMissingObject(target) };
}

function explainMissingPart(
  { referrer, reference }: BrokenReference,
  { what, needed, available }: MissingPart,
  adviser: Adviser,
): Explanation {
  const part = what === 'missing-key' ? 'key' : 'port';
  const lack = isNamed(reference)
    ? `${describeTarget(reference.target, referrer)} does not have`
    : `no selected ${noun(reference.selection)} has`;
  return {
    predicate: `needs the ${part} "${needed.value}", which ${lack}`,
    next: adviser.forMissingPart(part, needed.value, available),
  };
}

function describeTarget({ kind, name, namespace }: Address, referrer: GraphNode): string {
  const isLocal = namespace === referrer.namespace || namespace === '';
  return isLocal ? `${kind} "${name}"` : `${kind} "${name}" in ${namespace}`;
}

function describeSelection(selection: Selection): string {
  const article = /^[aeiou]/i.test(noun(selection)) ? 'an' : 'a';
  return `${article} ${noun(selection)} with ${selection.description ?? describeSelector(selection.labels)}`;
}

function noun({ kind }: Selection): string {
  if (kind === ANY_KIND) return 'object';
  return kind === POD ? 'pod' : kind;
}
