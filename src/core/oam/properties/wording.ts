import type { CueFault } from '../../cue/types.js';
import { describeType } from '../../objects/data.js';
import type { Problem } from '../../objects/errors.js';
import { stringifyJson } from '../../objects/json.js';
import { describePath, type FieldPath } from '../../objects/origin.js';
import { SecretValues } from '../../objects/secret-values.js';
import type { Usage } from '../application/model.js';

const SHOWN_CHARACTERS = 60;
const SECRET_FIELD = /^(data|stringData)$|password|token/i;

/** A value for a message. A value that may be secret is described instead of quoted. */
export function showValue(value: unknown, path: FieldPath): string {
  if (maybeSecret(path)) return describeType(value);
  if (Array.isArray(value)) return `a list of ${value.length}`;
  if (typeof value === 'object' || value === undefined) return describeType(value);
  const text = stringifyJson(value);
  return text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}…` : text;
}

/** Why a value is refused. The evaluator's own message quotes values, which may be secret. */
export function showFault(fault: CueFault, usage: Usage): string {
  if (fault.kind === 'conflict' && maybeSecret(fault.path)) return 'the value does not fit its type.';
  return SecretValues.of(usage.properties).mask(fault.message);
}

function maybeSecret(path: FieldPath): boolean {
  return path.some((step) => SECRET_FIELD.test(String(step)));
}

export function subject({ type }: Usage, path: FieldPath): string {
  return path.length > 0
    ? `Property ${describePath(path)} of "${type}"`
    : `The map of properties of "${type}"`;
}

export function seeParameters({ type }: Usage): string {
  return `See the properties with \`keelson def show ${type}\`.`;
}

export function isAboutProperty({ code }: Problem): boolean {
  return ['oam/invalid-property', 'oam/missing-property', 'oam/unknown-property'].includes(code);
}
