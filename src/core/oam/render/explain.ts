import type { CueFault, CueValue } from '../../cue/types.js';
import { valueAt } from '../../objects/data.js';
import type { Problem } from '../../objects/errors.js';
import { describeOrigin, describePath, type FieldPath } from '../../objects/origin.js';
import { missingProperty } from '../properties/invalid.js';
import type { Author } from './parts.js';

/** Blames an absent property where one is the cause, and the template otherwise. */
export function explainFault(fault: CueFault, author: Author, parameter: CueValue | undefined): Problem[] {
  const { definition, usage } = author;
  if (fault.kind === 'incomplete' && parameter) {
    const isAbsent = (path: FieldPath): boolean => valueAt(usage.properties, path) === undefined;
    const [root, ...cause] = fault.cause ?? fault.path;
    // Where the value went through a copy, the trail is lost. Any absent required property is the likely cause.
    const shape = likeliestShape(parameter);
    const absent = root === 'parameter' && isAbsent(cause) ? [cause] : gapsIn(shape).filter(isAbsent);
    if (absent.length > 0) return absent.map((path) => missingProperty(usage, path, shape.get(...path)));
  }
  const what = describePath(fault.path) || 'its template';
  const place = describeOrigin(fault.at ?? definition.origin);
  const message = `The ${definition.kind} type "${usage.type}" cannot compute ${what}. ${place}: ${fault.message}`;
  const next = `Check the properties against \`keelson def show ${usage.type}\`, or correct the definition.`;
  return [{ severity: 'error', code: 'oam/template', message, at: usage.locate(), next }];
}

/** Too few properties leave a choice of shapes open. Authors put the usual one first. */
function likeliestShape(parameter: CueValue): CueValue {
  return parameter.kind === 'incomplete' ? (parameter.disjuncts()[0]?.value ?? parameter) : parameter;
}

function gapsIn(parameter: CueValue): FieldPath[] {
  const exported = parameter.export();
  return exported.ok ? [] : exported.faults.map(({ path }) => path.slice(1));
}
