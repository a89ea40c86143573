import { unsupportedError } from '../limits.js';
import { keyOfIdentifier, keyOfName } from '../values/keys.js';
import type {
  Clause,
  Comprehension,
  Declaration,
  Expression,
  ExpressionFile,
  Field,
  File,
  Import,
  Let,
  Presence,
  Struct,
} from './ast.js';
import { Cursor } from './cursor.js';
import type { Token } from './lexer.js';
import { parseExpression, parseInterpolation } from './parse-expressions.js';
import { originOf, syntaxError } from './source.js';

export function parseFile(tokens: readonly Token[]): File {
  const cursor = new Cursor(tokens);
  const at = cursor.peek();
  while (cursor.peek().type === 'attribute') {
    parseAttributes(cursor);
    cursor.acceptComma();
  }
  if (cursor.sees('package') && cursor.peek(1).type === 'name') {
    cursor.next();
    cursor.next();
    cursor.acceptComma();
  }
  const imports = parseImports(cursor);
  const declarations = parseDeclarations(cursor);
  if (cursor.peek().type !== 'end') throw cursor.unexpected('a comma or a new line');
  return { imports, root: { kind: 'struct', at, declarations } };
}

/** Parses one expression, which may have imports in front of it. */
export function parseExpressionFile(tokens: readonly Token[]): ExpressionFile {
  const cursor = new Cursor(tokens);
  const imports = parseImports(cursor);
  const value = parseExpression(cursor);
  cursor.expectEnd();
  return { imports, value, root: { kind: 'struct', declarations: [{ kind: 'embedding', value }] } };
}

function parseImports(cursor: Cursor): Import[] {
  const imports: Import[] = [];
  while (cursor.sees('import') && !seesField(cursor)) {
    cursor.next();
    if (cursor.accept('(')) {
      while (!cursor.accept(')')) {
        imports.push(parseImport(cursor));
        cursor.acceptComma();
      }
    } else {
      imports.push(parseImport(cursor));
    }
    cursor.acceptComma();
  }
  return imports;
}

function parseImport(cursor: Cursor): Import {
  const alias = cursor.peek().type === 'name' ? cursor.next().text : undefined;
  const at = cursor.peek();
  if (typeof at.value !== 'string') throw cursor.unexpected('an import path in quotes');
  cursor.next();
  const [path = '', qualifier] = at.value.split(':');
  return { name: alias ?? qualifier ?? path.slice(path.lastIndexOf('/') + 1), path, at };
}

export function parseStruct(cursor: Cursor): Struct {
  const at = cursor.expect('{');
  const declarations = parseDeclarations(cursor);
  if (cursor.peek().type === 'end') throw syntaxError('This "{" is never closed.', at);
  if (!cursor.accept('}')) throw cursor.unexpected('a comma, a new line or "}"');
  return { kind: 'struct', at, declarations };
}

function parseDeclarations(cursor: Cursor): Declaration[] {
  const declarations: Declaration[] = [];
  while (!cursor.sees('}') && cursor.peek().type !== 'end') {
    const declaration = cursor.peek().type === 'attribute' ? undefined : parseDeclaration(cursor);
    const attributes = parseAttributes(cursor);
    if (declaration) declarations.push(declaration);
    if (declaration && 'presence' in declaration && attributes.length > 0)
      declaration.attributes = attributes;
    // CUE lets the comma after a comprehension be left out.
    if (!cursor.acceptComma() && declarations.at(-1)?.kind !== 'comprehension') break;
  }
  return declarations;
}

/** Attributes mean nothing to evaluation, except those that turn on another dialect or embed files. */
function parseAttributes(cursor: Cursor): string[] {
  const attributes: string[] = [];
  while (cursor.peek().type === 'attribute') {
    const at = cursor.next();
    if (at.text === '@experiment' || at.text === '@extern') throw unsupportedError(at.text, originOf(at));
    attributes.push(String(at.value));
  }
  return attributes;
}

function parseDeclaration(cursor: Cursor): Declaration {
  const at = cursor.peek();
  if (seesField(cursor)) return parseField(cursor, at.comments);
  if (cursor.accept('...')) {
    cursor.accept('_');
    return { kind: 'ellipsis', at };
  }
  if (seesComprehension(cursor)) return parseComprehension(cursor);
  if (cursor.sees('let') && cursor.peek(1).type === 'name') return parseLet(cursor);
  return { kind: 'embedding', at, value: parseExpression(cursor) };
}

function seesAlias(cursor: Cursor): boolean {
  return cursor.peek().type === 'name' && cursor.sees('=', 1);
}

/** Looks past what could be a label for the colon that makes it one. */
function seesField(cursor: Cursor): boolean {
  let ahead = seesAlias(cursor) ? 2 : 0;
  if (cursor.peek(ahead).type === 'symbol' && !cursor.sees('[', ahead) && !cursor.sees('(', ahead))
    return false;
  let depth = 0;
  do {
    const { type, text } = cursor.peek(ahead++);
    if (type === 'end') return false;
    if (text === '[' || text === '(') depth++;
    if (text === ']' || text === ')') depth--;
  } while (depth > 0);
  if (cursor.sees('?', ahead) || cursor.sees('!', ahead)) ahead++;
  return cursor.sees(':', ahead);
}

function parseAlias(cursor: Cursor): string | undefined {
  if (!seesAlias(cursor)) return undefined;
  const { text } = cursor.next();
  cursor.next();
  return text;
}

function parseField(cursor: Cursor, above: string[] | undefined): Declaration {
  const alias = parseAlias(cursor);
  const at = cursor.peek();
  if (cursor.accept('[')) {
    if (alias) throw unsupportedError('an alias in front of a pattern', originOf(at));
    const labelAlias = parseAlias(cursor);
    const label = parseExpression(cursor);
    cursor.expect(']');
    cursor.accept('?');
    cursor.expect(':');
    return { kind: 'pattern', at, label, labelAlias, value: parseValue(cursor, undefined) };
  }
  const label = parseLabel(cursor);
  const presence = parsePresence(cursor);
  // As in CUE, a comment above `a: b: c: 1` is about `c`.
  const passesOn = seesField(cursor) && !cursor.sees('[');
  const comments = passesOn ? undefined : above;
  const from = cursor.peek().index;
  const value = parseValue(cursor, passesOn ? above : undefined);
  if (typeof label !== 'string')
    return { kind: 'computed-field', at, label, presence, value, alias, comments };
  const identifier = at.type === 'name' ? at.text : undefined;
  const span: Field['span'] = [from, cursor.peek().index];
  return { kind: 'field', at, key: label, identifier, presence, value, span, alias, comments };
}

/** The key of a fixed label, or the expression of a computed one. */
function parseLabel(cursor: Cursor): string | Expression {
  const at = cursor.peek();
  if (at.type === 'interpolation') return parseInterpolation(cursor);
  if (cursor.accept('(')) {
    const label = parseExpression(cursor);
    cursor.expect(')');
    return label;
  }
  if (cursor.sees('_') || (at.type !== 'name' && typeof at.value !== 'string'))
    throw cursor.unexpected('a label');
  cursor.next();
  return typeof at.value === 'string' ? keyOfName(at.value) : keyOfIdentifier(at.text);
}

function parsePresence(cursor: Cursor): Presence {
  let presence: Presence = 'regular';
  if (cursor.accept('?')) presence = 'optional';
  else if (cursor.accept('!')) presence = 'required';
  cursor.expect(':');
  return presence;
}

function parseValue(cursor: Cursor, comments: string[] | undefined): Expression {
  const at = cursor.peek();
  if (seesField(cursor)) {
    cursor.descend();
    const field = parseField(cursor, at.comments ?? comments);
    cursor.nesting--;
    return { kind: 'struct', at, declarations: [field] };
  }
  const alias = parseAlias(cursor);
  const value = parseExpression(cursor);
  return alias ? { kind: 'struct', at, alias, declarations: [{ kind: 'embedding', at, value }] } : value;
}

function parseLet(cursor: Cursor): Let {
  const at = cursor.next();
  const name = cursor.expectName();
  cursor.expect('=');
  return { kind: 'let', at, name, value: parseExpression(cursor) };
}

export function seesComprehension(cursor: Cursor): boolean {
  return cursor.sees('for') || cursor.sees('if');
}

export function parseComprehension(cursor: Cursor): Comprehension {
  const { nesting } = cursor;
  const at = cursor.peek();
  const clauses: Clause[] = [];
  while (!cursor.sees('{')) {
    cursor.descend();
    clauses.push(parseClause(cursor));
    cursor.acceptComma();
  }
  const body = parseStruct(cursor);
  cursor.nesting = nesting;
  if (cursor.sees('else') || cursor.sees('fallback')) {
    throw unsupportedError(`"${cursor.peek().text}" after a comprehension`, originOf(cursor.peek()));
  }
  return { kind: 'comprehension', at, clauses, body };
}

function parseClause(cursor: Cursor): Clause {
  const at = cursor.peek();
  if (cursor.sees('let')) return parseLet(cursor);
  if (cursor.accept('if')) return { kind: 'if', at, condition: parseExpression(cursor) };
  if (!cursor.accept('for')) throw cursor.unexpected('"{"');
  const first = cursor.expectName();
  const second = cursor.accept(',') ? cursor.expectName() : undefined;
  cursor.expect('in');
  const keyName = second === undefined ? undefined : first;
  return { kind: 'for', at, keyName, valueName: second ?? first, source: parseExpression(cursor) };
}
