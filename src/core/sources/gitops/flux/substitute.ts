import { isMap, listAt, textOf, valueAt } from '../../../objects/data.js';
import { type KubeObject, nameOf, type SourcedObject } from '../../../objects/object.js';
import type { FieldPath } from '../../../objects/origin.js';
import { documentsOrNone } from '../../located.js';
import { placeholderFields, placeholderFor } from '../../placeholders.js';
import type { Rendered, SourceFault } from '../../types.js';
import type { Reference, Scope } from '../types.js';
import { dataOf, referenceIn } from './sources.js';

const SWITCH = 'kustomize.toolkit.fluxcd.io/substitute';
/** `$${name}`, which is an escape, or `${name}` with an operator and its argument. */
const EXPRESSION = /\$(\$)?\{([A-Za-z_]\w*)((?:[^{}]|\{[^{}]*\})*)\}/g;
/** A string that YAML writes without quotes. */
const PLAIN_SCALAR = /^(?![-?:,[\]{}#&*!|>'"%@` ])(?!.*(: | #|[: ]$)).*$/;

interface Variables {
  values: Map<string, string>;
  /** False if they also come from an object that the sources do not have. */
  isComplete: boolean;
}

export function substitutionSources(object: KubeObject): (Reference & { isOptional: boolean })[] {
  return listAt(object, ['spec', 'postBuild', 'substituteFrom']).map((entry) => {
    return { ...referenceIn(entry, object), isOptional: valueAt(entry, ['optional']) === true };
  });
}

/** Fills in the `postBuild` variables of a Kustomization. */
export function substitute(kustomization: SourcedObject, rendered: Rendered, scope: Scope): Rendered {
  const variables = variablesOf(kustomization.object, scope);
  if (variables.values.size === 0 && variables.isComplete) return rendered;
  const isPrinted = scope.context.purpose === 'print';
  const faults = [...(rendered.faults ?? [])];

  const objects = rendered.objects.map((sourced) => {
    const { labels, annotations } = sourced.object.metadata;
    if (labels?.[SWITCH] === 'disabled' || annotations?.[SWITCH] === 'disabled') return sourced;
    const unset = new Map<string, FieldPath>();
    const object = mapStrings(sourced.object, [], (text, path) =>
      expand(text, variables, {
        unknown: (written) => (isPrinted ? written : placeholderFor(written)),
        unset: (name) => unset.set(name, unset.get(name) ?? path),
      }),
    ) as KubeObject;
    const result = { ...sourced, object, unknownFields: placeholderFields(object) };
    for (const [name, field] of unset) faults.push(unsetVariable(name, result, field, kustomization));
    return result;
  });
  return { ...rendered, objects, faults };
}

function variablesOf(object: KubeObject, scope: Scope): Variables {
  const values = new Map<string, string>();
  let isComplete = true;
  for (const reference of substitutionSources(object)) {
    const source = scope.find(reference);
    if (source) for (const [name, { text }] of dataOf(source)) values.set(name, text.replaceAll('\n', ''));
    else isComplete = false;
  }
  const inline = valueAt(object, ['spec', 'postBuild', 'substitute']);
  for (const [name, value] of Object.entries(isMap(inline) ? inline : {})) values.set(name, textOf(value));
  return { values, isComplete };
}

/**
 * Flux substitutes in the YAML text, so `replicas: ${count}` ends up as a number. Metadata has to stay
 * text.
 */
function mapStrings(
  value: unknown,
  path: FieldPath,
  replace: (text: string, path: FieldPath) => string,
): unknown {
  if (Array.isArray(value)) return value.map((item, index) => mapStrings(item, [...path, index], replace));
  if (isMap(value)) {
    const entries = Object.entries(value);
    return Object.fromEntries(
      entries.map(([key, item]) => [replace(key, path), mapStrings(item, [...path, key], replace)]),
    );
  }
  if (typeof value !== 'string' || !value.includes('${')) return value;
  const text = replace(value, path);
  if (text === value || !PLAIN_SCALAR.test(value) || (path[0] === 'metadata' && path.length === 2))
    return text;
  const [document] = documentsOrNone(`value: ${text}`, '');
  return document ? valueAt(document.value, ['value']) : text;
}

interface Gaps {
  /** Gives what stands in for an expression whose value cannot be told. */
  unknown(written: string): string;
  unset(name: string): void;
}

function expand(text: string, variables: Variables, gaps: Gaps): string {
  return text.replace(EXPRESSION, (written, escaped: string | undefined, name: string, operation: string) => {
    if (escaped) return written.slice(1);
    const value = variables.values.get(name);
    const fallback = /^:?[=-](.*)$/s.exec(operation)?.[1];
    if (fallback !== undefined) return value || expand(fallback, variables, gaps);
    if (value !== undefined) return operate(value, operation) ?? gaps.unknown(written);
    if (!variables.isComplete) return gaps.unknown(written);
    gaps.unset(name);
    return '';
  });
}

/** The string functions that Flux documents. Gives nothing for any other. */
function operate(value: string, operation: string): string | undefined {
  if (operation === '') return value;
  if (placeholderFields(value).length > 0) return undefined;
  const [, start, length] = /^:(\d+)(?::(\d+))?$/.exec(operation) ?? [];
  if (start !== undefined)
    return value.slice(Number(start)).slice(0, length === undefined ? undefined : Number(length));
  const [, all, pattern, replacement = ''] = /^\/(\/)?([^/#%][^/]*)\/(.*)$/.exec(operation) ?? [];
  if (pattern === undefined) return undefined;
  return all ? value.replaceAll(pattern, () => replacement) : value.replace(pattern, () => replacement);
}

function unsetVariable(
  name: string,
  source: SourcedObject,
  field: FieldPath,
  { object }: SourcedObject,
): SourceFault {
  return {
    source,
    field,
    severity: 'warning',
    code: 'gitops/unset-variable',
    message: `The Kustomization "${nameOf(object)}" does not set the variable ${name}, so Flux puts nothing in its place.`,
    next: `Set it under postBuild.substitute, or write $\${${name}} to keep the text.`,
  };
}
