import type { CueFault, CueValue } from '../../../cue/types.js';
import { uniqueBy } from '../../../objects/collections.js';
import { valueAt } from '../../../objects/data.js';
import type { Problem } from '../../../objects/errors.js';
import { describeOrigin, describePath, type FieldPath } from '../../../objects/origin.js';
import type { Usage } from '../../application/model.js';
import { invalidProperty, missingProperty } from '../../properties/invalid.js';
import { seeParameters, showFault } from '../../properties/wording.js';
import type { Instance } from './parts.js';

/** A fault spreads to every value that reads the faulty one, so only the first of its kind is explained. */
export function explainFaults(
  faults: readonly CueFault[],
  instance: Instance,
  parameter: CueValue | undefined,
): Problem[] {
  const firsts = uniqueBy(faults, ({ cause, path, message }) => JSON.stringify([cause ?? path, message]));
  return firsts.flatMap((fault) => explainFault(fault, instance, parameter));
}

/** Blames a property where one is the cause, and the template otherwise. */
function explainFault(fault: CueFault, instance: Instance, parameter: CueValue | undefined): Problem[] {
  const { definition, usage } = instance;
  const isAbsent = (path: FieldPath): boolean => valueAt(usage.properties, path) === undefined;
  const [root, ...cause] = fault.cause ?? fault.path;
  // Some templates check a copy of the properties: `_checked: #Schema & parameter`.
  const isInCopy = String(root).startsWith('_') && cause.length > 0 && !isAbsent(cause);
  if (fault.kind === 'conflict' && isInCopy) return [invalidProperty(usage, cause, fault)];
  if (fault.kind === 'incomplete' && parameter) {
    // A value that was copied cannot be traced to its property. A missing required property is the likely cause.
    const shape = likeliestShape(parameter);
    const absent = root === 'parameter' && isAbsent(cause) ? [cause] : gapsIn(shape).filter(isAbsent);
    if (absent.length > 0) return absent.map((path) => missingProperty(usage, path, shape.get(...path)));
    if (shape !== parameter) return [undecidedShape(usage)];
  }
  const what = describePath(fault.path) || 'its template';
  const place = describeOrigin(fault.at ?? definition.origin);
  const message = `The ${definition.kind} type "${usage.type}" cannot compute ${what}. ${place}: ${showFault(fault, usage)}`;
  const next = `Check the properties against \`keelson def show ${usage.type}\`, or correct the definition.`;
  return [{ severity: 'error', code: 'oam/template', message, at: usage.locate(), next }];
}

function undecidedShape(usage: Usage): Problem {
  return {
    severity: 'error',
    code: 'oam/missing-property',
    message: `"${usage.type}" takes its properties in several forms, and these fit more than one.`,
    at: usage.locate(),
    next: `Add a property that only one form has. ${seeParameters(usage)}`,
  };
}

/** With too few properties, several alternatives of the schema remain. Authors put the usual one first. */
function likeliestShape(parameter: CueValue): CueValue {
  return parameter.kind === 'incomplete' ? (parameter.disjuncts()[0]?.value ?? parameter) : parameter;
}

function gapsIn(parameter: CueValue): FieldPath[] {
  const exported = parameter.export();
  return exported.ok ? [] : exported.faults.map(({ path }) => path.slice(1));
}
