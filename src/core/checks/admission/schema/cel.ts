/** Evaluates the `x-kubernetes-validations` of a custom resource. */
import { isIP } from 'node:net';
import { Environment, EvaluationError } from '@marcbachmann/cel-js';
import { memoised } from '../../../objects/collections.js';
import { parseKubePath } from '../../../objects/field-path.js';
import { fieldSchema, type Schema, type ValidationRule } from '../../../openapi/schema.js';
import type { Field } from '../field.js';
import { CIDR, quantityOf } from '../formats.js';
import { compilePattern } from './patterns.js';
import { isInteger, type NotChecked } from './problems.js';

function matchesRe2(text: string, pattern: string): boolean {
  const expression = compilePattern(pattern);
  if (!expression) throw new EvaluationError(`The pattern ${pattern} could not be read.`);
  return expression.test(text);
}

const cel = new Environment({ enableOptionalTypes: true, homogeneousAggregateLiterals: false })
  .registerVariable('self', 'dyn')
  .registerFunction('string.matchesRe2(string): bool', matchesRe2)
  .registerFunction('matchesRe2(string, string): bool', matchesRe2)
  .registerFunction('string.replace(string, string): string', (text: string, from: string, to: string) =>
    text.replaceAll(from, () => to),
  )
  .registerFunction('isIP(string): bool', (text: string) => isIP(text) !== 0)
  .registerFunction('isCIDR(string): bool', CIDR.test)
  .registerFunction('isQuantity(string): bool', (text: string) => quantityOf(text) !== undefined);

const STRING = /\b[rR](?:"[^"]*"|'[^']*')|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/.source;

/** Replaces a pattern wherever it is outside the string literals of a rule. */
function rewrite(rule: string, pattern: RegExp, replacement: string): string {
  const tokens = new RegExp(`(${STRING})|${pattern.source}`, 'g');
  return rule.replace(tokens, (token, literal?: string) => literal ?? token.replace(pattern, replacement));
}

/**
 * Two things that the library does differently are rewritten. Its `matches` takes JavaScript's syntax and
 * cannot be replaced, and its `has` does not take an item of a list, as in `has(self[0].path)`.
 */
const compile = memoised((rule: string) => {
  const withRe2 = rewrite(rule, /\bmatches\s*\(/, 'matchesRe2(');
  return cel.parse(rewrite(withRe2, /\bhas\(([\w.]+\[[\w.[\]]+)\.(\w+)\)/, '("$2" in $1)'));
});

const comparesWithOld = memoised((rule: string) => rewrite(rule, /\boldSelf\b/, '') !== rule);

export function checkRules(field: Field, schema: Schema, notChecked: NotChecked): void {
  if (field.value === null) return;
  const rules = schema['x-kubernetes-validations'];
  if (rules) {
    for (const rule of rules) checkRule(field, schema, rule, notChecked);
  }
  if (schema.items) for (const item of field.items) checkRules(item, schema.items, notChecked);
  for (const entry of field.entries) {
    const known = fieldSchema(schema, entry.name);
    if (known) checkRules(entry, known, notChecked);
  }
}

function checkRule(field: Field, schema: Schema, validation: ValidationRule, notChecked: NotChecked): void {
  const { rule, message, fieldPath = '', optionalOldSelf } = validation;
  // Such a rule judges a change, and the server does not run it on a new object.
  if (comparesWithOld(rule) && !optionalOldSelf) return;
  const result = evaluate(rule, field, schema);
  if (result === true) return;
  const oneLine = rule.trim().replace(/\s+/g, ' ');
  if (result === undefined) {
    const { kind } = field.subject.node;
    notChecked('schema/rule-not-evaluated', `A rule of ${kind} could not be evaluated: ${oneLine}`);
    return;
  }
  const blamed = field.at(...parseKubePath(fieldPath.replaceAll("'", '"')).map(String));
  const reason =
    result === 'missing-field' ? `it reads a field that is not set: ${oneLine}` : message || oneLine;
  blamed.report('schema/rule', `breaks a rule of its definition: ${reason.trim().replace(/\.$/, '')}`);
}

/** Undefined when the library cannot evaluate the rule, as when it lacks one of Kubernetes' functions. */
function evaluate(rule: string, field: Field, schema: Schema): boolean | 'missing-field' | undefined {
  try {
    const result: unknown = compile(rule)({ self: celValue(field.value, schema) });
    return typeof result === 'boolean' ? result : undefined;
  } catch (error) {
    // The server generates a name before it runs the rules, so a name is not really missing.
    const isNamed = field.subject.node.object.metadata.generateName === undefined;
    const isMissing = error instanceof EvaluationError && error.code === 'no_such_key';
    return isMissing && isNamed ? 'missing-field' : undefined;
  }
}

/** Each map and list is converted once, although the rules of all the maps around it see it too. */
const converted = new WeakMap<object, unknown>();

/** A value with the CEL types that its schema gives it. */
function celValue(value: unknown, schema: Schema = {}): unknown {
  if (typeof value === 'string') return celString(value, schema.format);
  if (isInteger(value)) return schema.type === 'number' ? Number(value) : BigInt(value as number | bigint);
  if (typeof value !== 'object' || value === null) return value;
  if (!converted.has(value)) {
    const items = Array.isArray(value) ? value.map((item) => celValue(item, schema.items)) : undefined;
    converted.set(value, items ?? celMap(value, schema));
  }
  return converted.get(value);
}

function celString(text: string, format: string | undefined): unknown {
  if (format === 'duration') return compile('duration(self)')({ self: text });
  if (format === 'date' || format === 'date-time') return new Date(text);
  return format === 'byte' ? new Uint8Array(Buffer.from(text, 'base64')) : text;
}

function celMap(map: object, schema: Schema): Map<string, unknown> {
  const fields = new Map<string, unknown>();
  for (const [name, value] of Object.entries(map)) {
    // A null field of an object counts as absent.
    if (schema.properties && value === null) continue;
    const field = celValue(value, fieldSchema(schema, name));
    for (const key of schema.properties ? celNames(name) : [name]) fields.set(key, field);
  }
  return fields;
}

const RESERVED_WORD =
  /^(?:true|false|null|in|as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var|void|while)$/;

/** The names by which a rule can read a field, given how Kubernetes escapes them. */
function celNames(name: string): string[] {
  if (RESERVED_WORD.test(name)) return [name, `__${name}__`];
  const escaped = name
    .replaceAll('__', '__underscores__')
    .replaceAll('.', '__dot__')
    .replaceAll('-', '__dash__')
    .replaceAll('/', '__slash__');
  return [escaped];
}
