import { getOwn, isMap, listAt, stringAt, textOf } from '../objects/data.js';
import { UserError } from '../objects/errors.js';
import { matchesPattern } from './patterns.js';

export type Labels = Readonly<Record<string, unknown>>;

/** The API server gives every Namespace this label. */
export const NAMESPACE_NAME_LABEL = 'kubernetes.io/metadata.name';

export interface Requirement {
  readonly key: string;
  /** `In`, `NotIn`, `Exists` or `DoesNotExist`. Any other matches nothing. */
  readonly operator: string;
  readonly values: readonly string[];
}

/** Every requirement must hold, so an empty selector matches everything. */
export type Selector = readonly Requirement[];

/** Reads both forms that objects use: a plain map, and `matchLabels` with `matchExpressions`. */
export function readSelector(value: unknown): Selector {
  if (!isMap(value)) return [];
  const isStructured = ['matchLabels', 'matchExpressions'].some((field) => typeof value[field] === 'object');
  if (!isStructured) return equalities(value);
  const expressions = listAt(value, ['matchExpressions']).map((expression) => ({
    key: stringAt(expression, ['key']) ?? '',
    operator: stringAt(expression, ['operator']) ?? '',
    values: [...new Set(listAt(expression, ['values']).map(textOf))],
  }));
  return [...equalities(value.matchLabels), ...expressions];
}

function equalities(labels: unknown): Requirement[] {
  if (!isMap(labels)) return [];
  return Object.entries(labels).map(([key, value]) => ({ key, operator: 'In', values: [textOf(value)] }));
}

/** `generated` holds patterns for the labels whose values a controller picks. */
export function matchesLabels(
  selector: Selector,
  labels: Labels,
  generated?: Readonly<Record<string, string>>,
): boolean {
  return selector.every(({ key, operator, values }) => {
    const value = getOwn(labels, key);
    const pattern = generated && getOwn(generated, key);
    const exists = value !== undefined || pattern !== undefined;
    if (operator === 'Exists') return exists;
    if (operator === 'DoesNotExist') return !exists;
    const isListed = value !== undefined && values.includes(textOf(value));
    if (operator === 'NotIn') return !isListed;
    if (operator !== 'In') return false;
    return isListed || (pattern !== undefined && values.some((each) => matchesPattern(pattern, each)));
  });
}

/** In the syntax of `kubectl --selector`. */
export function describeSelector(selector: Selector): string {
  const parts = selector.map(({ key, operator, values }) => {
    if (operator === 'Exists') return key;
    if (operator === 'DoesNotExist') return `!${key}`;
    if (operator === 'In' && values.length === 1) return `${key}=${values[0]}`;
    return `${key} ${operator.toLowerCase()} (${values.join(',')})`;
  });
  return parts.join(',');
}

/** Reads the syntax of `kubectl --selector`. */
export function parseSelector(text: string): Selector {
  // Splits at the commas that are outside brackets.
  const parts = text.match(/(?:[^,(]|\([^()]*\)?)+/g) ?? [];
  return parts.map((part) => parseRequirement(part.trim()));
}

function parseRequirement(text: string): Requirement {
  const [, not, key, rest = ''] = /^(!?)\s*([\w./-]+)\s*(.*)$/.exec(text) ?? [];
  const [, sign, value] = /^(!=|==?)\s*([\w.-]*)$/.exec(rest) ?? [];
  const [, word, list] = /^(in|notin)\s*\((.*)\)$/.exec(rest) ?? [];
  if (key && rest === '') return { key, operator: not ? 'DoesNotExist' : 'Exists', values: [] };
  const values = (value ?? list)?.split(',').map((item) => item.trim());
  const isNegated = sign === '!=' || word === 'notin';
  if (key && values && !not) return { key, operator: isNegated ? 'NotIn' : 'In', values };
  throw new UserError(`"${text}" is not a label selector.`, {
    code: 'graph/selector',
    next: 'Write it as for kubectl: app=web, tier!=cache, "env in (dev,test)" or !legacy.',
  });
}
