import { isPathSegment } from '../cluster/paths.js';
import { describeAddress } from '../ledger/address.js';
import { LEDGER_LABEL } from '../ledger/format.js';
import { append, describeType, isMap } from '../objects/data.js';
import { type Problem, throwIfErrors } from '../objects/errors.js';
import { hookOf } from '../objects/hooks.js';
import { originOf } from '../objects/object.js';
import { describeOrigin } from '../objects/origin.js';
import { policyAnnotationProblems } from '../objects/policy-annotations.js';
import { isSecret } from '../objects/secrets.js';
import type { DesiredResource } from './desired.js';

/** Refuses what could not be tracked in a ledger, or sent without harm. */
export function checkDesired(resources: readonly DesiredResource[]): void {
  const problems: Problem[] = [];
  const seen = new Map<string, DesiredResource>();
  for (const desired of resources) {
    const first = seen.get(declarationKey(desired));
    if (first) problems.push(duplicate(first, desired));
    else seen.set(declarationKey(desired), desired);
    if (desired.object.metadata.labels?.[LEDGER_LABEL]) problems.push(partOfLedger(desired));
    problems.push(...misnamed(desired), ...policyAnnotationProblems(desired.source));
    if (isSecret(desired.object)) append(problems, secretValueProblems(desired));
  }
  throwIfErrors(problems);
}

/** One object may be declared several times if each declaration is a hook for other events. */
export function declarationKey({ key, object }: DesiredResource): string {
  const hook = hookOf(object);
  return hook ? `${key} ${hook.events}` : key;
}

function duplicate(first: DesiredResource, second: DesiredResource): Problem {
  return {
    severity: 'error',
    code: 'up/duplicate',
    message: `${describeAddress(second.address)} is also defined at ${describeOrigin(first.source.origin)}.`,
    at: second.source.origin,
    next: 'Rename or remove one of them.',
  };
}

/** Files that were saved from a namespace have its ledgers in them. */
function partOfLedger({ address, source }: DesiredResource): Problem {
  return {
    severity: 'error',
    code: 'up/ledger-object',
    message: `${describeAddress(address)} is a part of a ledger, which only Keelson may write.`,
    at: source.origin,
    next: 'Remove it from the sources.',
  };
}

/** No request can be made for such an object, so the dry run could not report it. */
function misnamed({ address, source }: DesiredResource): Problem[] {
  const fields = (['name', 'namespace'] as const).filter(
    (field) => address[field] && !isPathSegment(address[field]),
  );
  return fields.map((field) => ({
    severity: 'error',
    code: 'cluster/invalid-name',
    message: `"${address[field]}" cannot be the ${field} of an object.`,
    at: originOf(source, ['metadata', field]),
    next: 'Use one that is not "." or "..", and has no "/" or "%".',
  }));
}

/** The server would refuse these too, but its message would quote the value. */
function secretValueProblems({ source }: DesiredResource): Problem[] {
  return ['data', 'stringData'].flatMap((field) => {
    const values = source.object[field] ?? {};
    const wrong = (path: string[], value: unknown, expected: string, next: string): Problem => ({
      severity: 'error',
      code: 'up/secret-value',
      message: `${path.join('.')} must be ${expected}, but is ${describeType(value)}.`,
      at: originOf(source, path),
      next,
    });
    if (!isMap(values)) return [wrong([field], values, 'a map', 'Write each entry as `key: value`.')];
    return Object.entries(values)
      .filter(([, value]) => value !== null && typeof value !== 'string')
      .map(([key, value]) => wrong([field, key], value, 'a string', 'Put the value in quotes.'));
  });
}
