import type { CueValue } from '../../cue/types.js';
import { isMap } from '../../objects/data.js';
import type { Problem } from '../../objects/errors.js';
import type { FieldPath } from '../../objects/origin.js';
import { didYouMean } from '../../objects/suggest.js';
import type { Usage } from '../application/model.js';
import { locateProperty } from './locate.js';
import { seeParameters, subject } from './wording.js';

/**
 * Warnings for the properties that the template does not declare, which KubeVela silently ignores.
 * `parameter` already holds the properties. A top-level map may be a misspelling of one of `traitTypes`.
 */
export function undeclaredProperties(
  parameter: CueValue,
  usage: Usage,
  traitTypes: () => string[],
): Problem[] {
  const warnings: Problem[] = [];

  function visit(value: CueValue | undefined, data: unknown, path: FieldPath): void {
    if (value?.kind === 'list' && Array.isArray(data)) {
      for (const [index, item] of value.items().entries()) visit(item, data[index], [...path, index]);
    }
    if (value?.kind !== 'struct' || !isMap(data)) return;
    let declared: string[] | undefined;
    for (const [name, child] of Object.entries(data)) {
      const field = value.get(name);
      if (field?.at) {
        visit(field, child, [...path, name]);
      } else {
        declared ??= declaredNames(value);
        warn(value, declared, [...path, name]);
      }
    }
  }

  function warn(struct: CueValue, declared: readonly string[], path: FieldPath): void {
    const name = String(path.at(-1));
    const suggestion = didYouMean(name, declared);
    // `{}` and `{...}` take anything, and `{a: T, ...}` invites further fields.
    const isFreeForm = declared.length === 0 || struct.disjuncts().some(({ value }) => value.hasEllipsis);
    if (isFreeForm && !suggestion) return;
    const advice = suggestion ?? (path.length === 1 ? adviceAtTop(name) : undefined);
    warnings.push(undeclaredProperty(usage, path, advice));
  }

  /** In an Appfile, traits and properties stand side by side. */
  function adviceAtTop(name: string): string | undefined {
    if (name === 'properties' || name === 'traits') return `Take what is under ${name} one level up.`;
    const types = traitTypes();
    if (types.includes(name))
      return `It is a trait, whose properties are a map: see \`keelson def show ${name}\`.`;
    return isMap(usage.properties[name]) ? didYouMean(name, types) : undefined;
  }

  visit(parameter, usage.properties, []);
  return warnings;
}

export function undeclaredProperty(usage: Usage, path: FieldPath, advice: string | undefined): Problem {
  return {
    severity: 'warning',
    code: 'oam/unknown-property',
    message: `${subject(usage, path)} is not declared, and may have no effect.`,
    at: locateProperty(usage, path, 'key'),
    next: advice ?? seeParameters(usage),
  };
}

/** A field that only the data gives has no place in the template's text. */
function declaredNames(struct: CueValue): string[] {
  return struct.declaredFields().flatMap(({ name, value }) => (value.at ? [name] : []));
}
