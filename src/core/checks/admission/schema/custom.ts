/** Checks a custom resource against the schema of its CustomResourceDefinition. */
import { isIPv4, isIPv6 } from 'node:net';
import { isDeepStrictEqual } from 'node:util';
import { getOwn, isMap } from '../../../objects/data.js';
import { stringifyJson } from '../../../objects/json.js';
import type { KubeObject } from '../../../objects/object.js';
import type { CustomKind } from '../../../openapi/custom.js';
import { withDefaults } from '../../../openapi/defaults.js';
import { fieldSchema, type Schema } from '../../../openapi/schema.js';
import { Field, type Subject } from '../field.js';
import { BASE64, CIDR, DATE, DATE_TIME, type Format, withoutLeadingZeros } from '../formats.js';
import { checkBuiltIn } from './built-in.js';
import { checkRules } from './cel.js';
import { compilePattern } from './patterns.js';
import { adviceOnField, checkType, type NotChecked, reportEnum, reportMissing } from './problems.js';

const OBJECT_META: Schema = { $ref: 'meta.v1.ObjectMeta' };
const RESOURCE_FIELDS = ['apiVersion', 'kind', 'metadata'];

const FORMATS: Readonly<Record<string, Format>> = {
  byte: BASE64,
  cidr: CIDR,
  date: DATE,
  'date-time': DATE_TIME,
  datetime: DATE_TIME,
  // The server takes any text in which it finds a number and a unit, such as "3 days".
  duration: {
    description: 'a duration such as 90s',
    test: (text) => /^[+-]?0$|\d\.?\s*[nuµμmshdw]/i.test(text),
  },
  ipv4: {
    description: 'an IPv4 address',
    test: (text) => isIPv4(withoutLeadingZeros(text).replace(/.*:/, '')),
  },
  ipv6: { description: 'an IPv6 address', test: isIPv6 },
  uri: { description: 'a URI', test: (text) => /^(?:[a-z][a-z\d+.-]*:|\/|\*$)/i.test(text) },
  uuid: { description: 'a UUID', test: (text) => /^[\da-f]{32}$/i.test(text.replaceAll('-', '')) },
};

export function checkCustomResource(
  subject: Subject,
  written: KubeObject,
  { schema = {}, hasStatusSubresource }: CustomKind,
  notChecked: NotChecked,
): void {
  checkUnknownFields(new Field(subject, written), schema, schema);

  const object = withDefaults(written, schema);
  if (hasStatusSubresource && isMap(object)) delete object.status;
  const root = new Field(subject, object);
  checkValue(root, schema, notChecked);
  // As on the server, rules run only on values of the shape that they were written for.
  if (subject.reports.length === 0) checkRules(root, schema, notChecked);
}

function checkUnknownFields(field: Field, schema: Schema, root: Schema, keepsUnknown = false): void {
  const keeps = keepsUnknown || schema['x-kubernetes-preserve-unknown-fields'];
  if (schema.items) for (const item of field.items) checkUnknownFields(item, schema.items, root, keeps);
  // A map where none belongs is one mistake, and not one for each of its fields.
  if (schema.type !== 'object') return;

  const isResource = schema === root || schema['x-kubernetes-embedded-resource'];
  if (isResource) checkBuiltIn(field.get('metadata'), OBJECT_META, { properties: { metadata: OBJECT_META } });
  for (const entry of field.entries) {
    if (isResource && RESOURCE_FIELDS.includes(entry.name)) continue;
    const known = fieldSchema(schema, entry.name);
    if (known) checkUnknownFields(entry, known, root);
    else if (!keeps) {
      entry.report(
        'schema/unknown-field',
        'is not a known field',
        adviceOnField(entry, root) ?? 'Remove it.',
      );
    }
  }
}

function checkValue(field: Field, schema: Schema, notChecked: NotChecked): void {
  const { value } = field;
  if (value === null && schema.nullable) return;
  if (!checkType(field, schema)) return;
  if (schema.enum && !schema.enum.some((allowed) => isDeepStrictEqual(allowed, value))) {
    reportEnum(field, schema.enum);
  }
  if (typeof value === 'string') checkString(field, schema, notChecked);
  else if (Array.isArray(value)) checkList(field, schema, notChecked);
  else if (isMap(value)) checkMap(field, schema, notChecked);
  else if (field.number !== undefined) checkNumber(field, field.number, schema);
  checkAlternatives(field, schema, notChecked);
}

function checkSize(field: Field, size: number, unit: string, least = 0, most = Infinity): void {
  const amount = (count: number): string => `${count} ${unit}${count === 1 ? '' : 's'}`;
  if (size < least) field.report('schema/constraint', `must have at least ${amount(least)}`);
  if (size > most) field.report('schema/constraint', `must have at most ${amount(most)}`);
}

function checkString(field: Field, schema: Schema, notChecked: NotChecked): void {
  const { text } = field;
  const { minLength, maxLength, pattern } = schema;
  if (minLength !== undefined || maxLength !== undefined) {
    checkSize(field, [...text].length, 'character', minLength, maxLength);
  }
  const format = getOwn(FORMATS, schema.format ?? '');
  if (format && !format.test(text)) field.report('schema/format', `must be ${format.description}`);
  if (pattern === undefined) return;
  const expression = compilePattern(pattern);
  if (!expression) notChecked('schema/pattern-not-read', `The pattern ${pattern} could not be read.`);
  else if (!expression.test(text)) field.report('schema/constraint', `must match ${pattern}`);
}

function checkNumber(field: Field, number: number, schema: Schema): void {
  const { minimum = -Infinity, maximum = Infinity, exclusiveMinimum, exclusiveMaximum, multipleOf } = schema;
  if (exclusiveMinimum ? number <= minimum : number < minimum) {
    field.report('schema/constraint', `must be ${exclusiveMinimum ? 'above' : 'at least'} ${minimum}`);
  }
  if (exclusiveMaximum ? number >= maximum : number > maximum) {
    field.report('schema/constraint', `must be ${exclusiveMaximum ? 'below' : 'at most'} ${maximum}`);
  }
  // Binary fractions are inexact: 0.3 / 0.1 is not quite 3.
  if (multipleOf && Math.abs(number / multipleOf - Math.round(number / multipleOf)) > 1e-6) {
    field.report('schema/constraint', `must be a multiple of ${multipleOf}`);
  }
}

function checkList(list: Field, schema: Schema, notChecked: NotChecked): void {
  const { items } = list;
  checkSize(list, items.length, 'item', schema.minItems, schema.maxItems);
  if (schema.items) for (const item of items) checkValue(item, schema.items, notChecked);

  const keys = schema['x-kubernetes-list-map-keys'];
  if (!keys && schema['x-kubernetes-list-type'] !== 'set') return;
  const seen = new Set<string>();
  for (const item of items) {
    const identity = stringifyJson(keys ? keys.map((key) => item.get(key).value) : item.value);
    const problem = keys
      ? `has the same ${keys.join(' and ')} as an earlier item`
      : 'repeats an earlier item';
    if (seen.has(identity)) item.report('schema/duplicate', problem, 'Remove or change one of them.');
    seen.add(identity);
  }
}

function checkMap(map: Field, schema: Schema, notChecked: NotChecked): void {
  const { entries } = map;
  checkSize(map, entries.length, 'field', schema.minProperties, schema.maxProperties);
  const implied = schema['x-kubernetes-embedded-resource'] ? ['apiVersion', 'kind'] : [];
  for (const field of implied.map((name) => map.get(name))) {
    if (field.value !== undefined) checkType(field, { type: 'string' });
  }
  const required = new Set([...(schema.required ?? []), ...implied]);
  const missing = [...required].filter((name) => map.get(name).value === undefined);
  if (missing.length > 0) reportMissing(map, schema, missing);
  for (const entry of entries) {
    const known = fieldSchema(schema, entry.name);
    if (known) checkValue(entry, known, notChecked);
  }
}

function checkAlternatives(
  field: Field,
  { allOf = [], anyOf, oneOf, not }: Schema,
  notChecked: NotChecked,
): void {
  function fits(alternative: Schema): boolean {
    const trial = new Field({ ...field.subject, reports: [] }, field.value);
    checkValue(trial, alternative, notChecked);
    return trial.subject.reports.length === 0;
  }

  for (const part of allOf) checkValue(field, part, notChecked);
  if (anyOf && !anyOf.some(fits)) {
    field.report('schema/constraint', `must have at least one of ${describeAlternatives(anyOf)}`);
  }
  if (oneOf && oneOf.filter(fits).length !== 1) {
    field.report('schema/constraint', `must have exactly one of ${describeAlternatives(oneOf)}`);
  }
  if (not && fits(not)) field.report('schema/constraint', 'has a form that its schema forbids');
}

function describeAlternatives(alternatives: readonly Schema[]): string {
  const names = alternatives.map(({ required }) => required?.join(' with '));
  return names.every(Boolean) ? names.join(', ') : 'the forms that its schema allows';
}
