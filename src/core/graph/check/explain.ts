import { isNamed, POD, type Reference, type Selection } from '../facts/types.js';
import { describeSelector } from '../labels.js';
import type { Address, GraphNode } from '../types.js';
import type { Adviser } from './advice.js';
import type { Fault, MissingPart } from './verdict.js';

export interface BrokenReference {
  holder: GraphNode;
  reference: Reference;
  fault: Fault;
}

interface Explanation {
  /** The end of the sentence that starts with the holder. */
  predicate: string;
  next: string;
}

export function explain(broken: BrokenReference, adviser: Adviser): Explanation {
  const { holder, reference, fault } = broken;
  if ('wanted' in fault) return explainMissingPart(broken, fault, adviser);
  const wants = isNamed(reference)
    ? `refers to ${describeTarget(reference.target, holder)}`
    : `looks for ${describeSelection(reference.selection)}`;
  if (fault.what === 'unknown') {
    return { predicate: `${wants}, which could not be checked`, next: adviser.forUnknown(holder) };
  }
  if (!isNamed(reference)) {
    return {
      predicate: `${wants}, and there is none`,
      next: adviser.forNoMatch(reference.selection, holder),
    };
  }
  const { target } = reference;
  if (fault.what === 'no-grant') {
    return {
      predicate: `${wants}, but no ReferenceGrant allows that`,
      next: `Add a ReferenceGrant to ${target.namespace}, from ${holder.kind} in ${holder.namespace} to ${target.kind}.`,
    };
  }
  return { predicate: `${wants}, which does not exist`, next: adviser.forMissingObject(target) };
}

function explainMissingPart(
  { holder, reference }: BrokenReference,
  { what, wanted, offered }: MissingPart,
  adviser: Adviser,
): Explanation {
  const part = what === 'missing-key' ? 'key' : 'port';
  const lack = isNamed(reference)
    ? `${describeTarget(reference.target, holder)} does not have`
    : `no selected ${noun(reference.selection)} has`;
  return {
    predicate: `needs the ${part} "${wanted.value}", which ${lack}`,
    next: adviser.forMissingPart(part, wanted.value, offered),
  };
}

function describeTarget({ kind, name, namespace }: Address, holder: GraphNode): string {
  const isLocal = namespace === holder.namespace || namespace === '';
  return isLocal ? `${kind} "${name}"` : `${kind} "${name}" in ${namespace}`;
}

function describeSelection(selection: Selection): string {
  const article = /^[AEIOU]/.test(selection.kind) ? 'an' : 'a';
  return `${article} ${noun(selection)} with ${selection.description ?? describeSelector(selection.labels)}`;
}

function noun({ kind }: Selection): string {
  return kind === POD ? 'pod' : kind;
}
