/** Checks an object as the API server does when it decodes a built-in kind into its Go type. */
import { getOwn } from '../../../objects/data.js';
import { resolveSchema, schemaIndex } from '../../../openapi/built-in.js';
import { fieldSchema, isInRange, type Schema } from '../../../openapi/schema.js';
import type { Field } from '../field.js';
import { BASE64, DATE_TIME, quantityOf } from '../formats.js';
import { ignoredFields, requiredFields } from './corrections.js';
import { adviceOnField, checkType, reportEnum, reportMissing } from './problems.js';

interface Scope {
  /** The schema of the whole object, for suggestions. */
  readonly root: Schema;
  /** False where the server only decodes, and so asks for no required field and no allowed value. */
  readonly validates: boolean;
}

export function checkBuiltIn(field: Field, schema: Schema, root = schema): void {
  checkValue(field, schema, { root, validates: true });
}

function checkValue(field: Field, reference: Schema, scope: Scope): void {
  const schema = resolveSchema(reference);
  const isNull = field.value === null || field.value === undefined;
  // Null leaves a field unset, but an item of a list is there all the same, with nothing in it.
  if (isNull && typeof field.key !== 'number') return;
  if (!isNull && !checkType(field, schema)) return;

  if (reference.$ref) {
    checkFields(field, reference.$ref, schema, scope);
  } else if (schema.items) {
    for (const item of field.items) checkValue(item, schema.items, scope);
  } else if (typeof schema.additionalProperties === 'object') {
    for (const entry of field.entries) checkValue(entry, schema.additionalProperties, scope);
  } else if (schema.enum) {
    if (scope.validates) checkEnum(field, schema.enum);
  } else if (!isNull) {
    checkFormat(field, schema);
  }
}

function checkFields(map: Field, type: string, schema: Schema, scope: Scope): void {
  const ignored = ignoredFields(type);
  for (const field of map.entries) {
    const known = fieldSchema(schema, field.name);
    if (!known || !isInRange(known, map.subject.minor)) reportUnknown(field, known, scope);
    else checkValue(field, known, ignored.includes(field.name) ? { ...scope, validates: false } : scope);
  }
  if (!scope.validates) return;
  const missing = requiredFields(type).filter((name) => !map.get(name).isSet);
  if (missing.length > 0) reportMissing(map, schema, missing);
}

/** A version of Kubernetes that is newer than the schemas may have gained a field or a value. */
function isNewerThanSchemas({ subject }: Field): boolean {
  return subject.minor > schemaIndex().newest;
}

function reportUnknown(field: Field, inOtherVersions: Schema | undefined, { root }: Scope): void {
  const code = 'schema/unknown-field';
  if (inOtherVersions) {
    const { since, until } = inOtherVersions;
    const next = until ? `Remove it: 1.${until} was the last to have it.` : `It needs Kubernetes 1.${since}.`;
    field.report(code, `is not a field in Kubernetes 1.${field.subject.minor}`, next);
    return;
  }
  const advice = adviceOnField(field, root);
  const severity = isNewerThanSchemas(field) && !advice ? 'warning' : 'error';
  field.report(code, 'is not a known field', advice ?? 'Remove it.', severity);
}

function checkEnum(field: Field, allowed: readonly unknown[]): void {
  const takesDefault = !field.isSet && typeof field.key !== 'number';
  if (takesDefault || allowed.includes(field.value)) return;
  reportEnum(field, allowed, isNewerThanSchemas(field) ? 'warning' : 'error');
}

const INTEGER_LIMITS: Readonly<Record<string, bigint>> = { int32: 2n ** 31n, int64: 2n ** 63n };

function checkFormat(field: Field, schema: Schema): void {
  const format = schema['x-kubernetes-int-or-string'] ? 'int32' : (schema.format ?? '');
  const { value, text } = field;
  const limit = getOwn(INTEGER_LIMITS, format);
  if (limit && (typeof value === 'number' || typeof value === 'bigint')) {
    if (value >= limit || value < -limit) field.report('schema/format', `does not fit in an ${format}`);
  } else if (format === 'quantity' && quantityOf(value) === undefined) {
    field.report('schema/format', 'must be a quantity such as 500m, 2 or 1Gi', adviceOnQuantity(text));
  } else if (format === 'byte' && !BASE64.test(text)) {
    const isSecret = field.subject.node.kind === 'Secret';
    const next = isSecret ? 'Encode it, or put the plain text under stringData.' : 'Encode it.';
    field.report('schema/format', `must be ${BASE64.description}`, next);
  } else if (format === 'date-time' && !DATE_TIME.test(text)) {
    field.report('schema/format', `must be ${DATE_TIME.description}`);
  }
}

function adviceOnQuantity(text: string): string | undefined {
  const [, amount, prefix] = /^([\d.]+) ?([kmgtp])i?b?$/i.exec(text) ?? [];
  return prefix && `Did you mean "${amount}${prefix.toUpperCase()}i"?`;
}
