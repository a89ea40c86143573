import { keyOfIdentifier, keyOfName } from '../values/keys.js';
import type { Disjunction, Expression, List } from './ast.js';
import { Cursor } from './cursor.js';
import type { Token } from './lexer.js';
import { parseComprehension, parseStruct, seesComprehension } from './parse-declarations.js';

/** Binary operators that bind tighter than `&`, loosest first. */
const LEVELS = ['||', '&&', '== != < <= > >= =~ !~', '+ -', '* / div mod quo rem'];
const PRECEDENCE = new Map(
  LEVELS.flatMap((operators, level) => operators.split(' ').map((operator) => [operator, level] as const)),
);
const UNARY_OPERATORS = new Set(['+', '-', '!', '!=', '<', '<=', '>', '>=', '=~', '!~', '==']);
const CONSTANTS = new Map([
  ['null', null],
  ['true', true],
  ['false', false],
]);

export function parseExpression(cursor: Cursor): Expression {
  const at = cursor.peek();
  const terms: Disjunction['terms'] = [];
  do {
    const isDefault = cursor.accept('*');
    terms.push({ isDefault, value: isDefault ? parseUnary(cursor) : parseConjunction(cursor) });
  } while (cursor.accept('|'));
  const [first] = terms;
  if (!first || terms.length > 1) return { kind: 'disjunction', at, terms };
  if (first.isDefault) throw cursor.unexpected('"|" after a default');
  return first.value;
}

function parseConjunction(cursor: Cursor): Expression {
  const first = parseBinary(cursor, 0);
  if (!cursor.sees('&')) return first;
  const terms = [first];
  while (cursor.accept('&')) terms.push(parseBinary(cursor, 0));
  return { kind: 'conjunction', at: first.at, terms };
}

function parseBinary(cursor: Cursor, minimum: number): Expression {
  const { nesting } = cursor;
  let left = parseUnary(cursor);
  while ((PRECEDENCE.get(cursor.peek().text) ?? -1) >= minimum) {
    cursor.descend();
    const operator = cursor.next().text;
    const right = parseBinary(cursor, (PRECEDENCE.get(operator) ?? 0) + 1);
    left = { kind: 'binary', at: left.at, operator, left, right };
  }
  cursor.nesting = nesting;
  return left;
}

function parseUnary(cursor: Cursor): Expression {
  const { nesting } = cursor;
  const at = cursor.peek();
  cursor.descend();
  const expression: Expression = UNARY_OPERATORS.has(at.text)
    ? { kind: 'unary', at, operator: cursor.next().text, operand: parseUnary(cursor) }
    : parseSuffixes(cursor, parseOperand(cursor));
  cursor.nesting = nesting;
  return expression;
}

function parseSuffixes(cursor: Cursor, operand: Expression): Expression {
  let target = operand;
  for (; ; cursor.descend()) {
    if (cursor.accept('.')) target = parseSelector(cursor, target);
    else if (cursor.accept('[')) target = parseIndex(cursor, target);
    else if (cursor.accept('(')) target = parseCall(cursor, target);
    else return target;
  }
}

function parseSelector(cursor: Cursor, target: Expression): Expression {
  const { type, text, value } = cursor.peek();
  if (type !== 'name' && typeof value !== 'string') throw cursor.unexpected('a field name');
  cursor.next();
  const key = typeof value === 'string' ? keyOfName(value) : keyOfIdentifier(text);
  return { kind: 'selector', at: target.at, target, key };
}

function parseIndex(cursor: Cursor, target: Expression): Expression {
  const index = cursor.sees(':') ? undefined : parseExpression(cursor);
  if (index && !cursor.sees(':')) {
    cursor.acceptComma();
    cursor.expect(']');
    return { kind: 'index', at: target.at, target, index };
  }
  cursor.expect(':');
  const to = cursor.sees(']') ? undefined : parseExpression(cursor);
  cursor.expect(']');
  return { kind: 'slice', at: target.at, target, from: index, to };
}

function parseCall(cursor: Cursor, callee: Expression): Expression {
  const args: Expression[] = [];
  while (!cursor.sees(')')) {
    args.push(parseExpression(cursor));
    if (!cursor.acceptComma()) break;
  }
  cursor.expect(')');
  return { kind: 'call', at: callee.at, callee, args };
}

function parseOperand(cursor: Cursor): Expression {
  const at = cursor.peek();
  if (cursor.sees('{')) return parseStruct(cursor);
  if (cursor.sees('[')) return parseList(cursor);
  if (cursor.accept('_|_')) return { kind: 'bottom', at };
  if (cursor.accept('(')) {
    const inner = parseExpression(cursor);
    cursor.accept('\n');
    cursor.expect(')');
    return inner;
  }
  if (at.type === 'interpolation') return parseInterpolation(cursor);
  if (at.type !== 'name' && at.type !== 'literal') throw cursor.unexpected('a value');
  cursor.next();
  const value = at.type === 'name' ? CONSTANTS.get(at.text) : at.value;
  if (value !== undefined) return { kind: 'literal', at, value };
  return { kind: 'identifier', at, name: at.text, binding: undefined };
}

export function parseInterpolation(cursor: Cursor): Expression {
  const at = cursor.next();
  const parts = (at.parts ?? []).map((part): Expression => {
    return Array.isArray(part) ? parseWhole(part, cursor.nesting) : { kind: 'literal', at, value: part };
  });
  return { kind: 'interpolation', at, isBytes: at.text.startsWith("'"), parts };
}

/** Parses tokens that hold exactly one expression. */
export function parseWhole(tokens: readonly Token[], nesting = 0): Expression {
  const cursor = new Cursor(tokens, nesting);
  const expression = parseExpression(cursor);
  cursor.expectEnd();
  return expression;
}

function parseList(cursor: Cursor): List {
  const list: List = { kind: 'list', at: cursor.next(), items: [] };
  while (!cursor.sees(']') && !list.rest) {
    const at = cursor.peek();
    if (cursor.accept('...')) {
      const isBare = cursor.sees(']') || cursor.sees(',') || cursor.sees('\n');
      list.rest = isBare ? { kind: 'identifier', at, name: '_' } : parseExpression(cursor);
    } else {
      list.items.push(seesComprehension(cursor) ? parseComprehension(cursor) : parseExpression(cursor));
    }
    if (!cursor.acceptComma()) break;
  }
  cursor.expect(']');
  return list;
}
