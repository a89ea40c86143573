import { UserError } from '../../objects/errors.js';
import { didYouMean } from '../../objects/suggest.js';
import { PREDECLARED } from '../library/predeclared.js';
import type { ImportedMember } from '../types.js';
import { type Key, keyOfIdentifier, nameOf } from '../values/keys.js';
import {
  type Binary,
  type Comprehension,
  type Declaration,
  type Expression,
  type File,
  type Identifier,
  type Let,
  type Struct,
  testedOperand,
} from './ast.js';
import { originOf } from './source.js';

type Declared =
  | { kind: 'field'; key: Key }
  | { kind: 'computed-field'; label: Expression }
  | { kind: 'let'; declaration: Let }
  | { kind: 'variable'; name: string }
  | { kind: 'self' };

interface Scope {
  names: Map<string, Declared>;
  /** The field whose value is being resolved. */
  inside?: Key;
}

/** A name that the text does not declare, so that an input has to. */
export interface FreeName {
  use: Identifier;
  /** For each use, the fields that are selected from it by name: `['a', 'b']` for `name.a["b"]`. */
  selections: string[][];
  suggestion: () => string | undefined;
}

/** What a text takes from outside itself. */
export interface OutsideNames {
  free: FreeName[];
  imported: ImportedMember[];
}

/** Binds every identifier. Each scope here is one frame of the environment at run time. */
export function resolveNames(file: File): OutsideNames {
  const resolver = new Resolver(file);
  resolver.expression(file.root);
  return { free: [...resolver.free.values()], imported: resolver.imported };
}

class Resolver {
  readonly free = new Map<string, FreeName>();
  readonly imported: ImportedMember[] = [];
  private readonly scopes: Scope[] = [];
  private isInsideTest = false;

  constructor(private readonly file: File) {}

  expression(node: Expression | Comprehension | undefined, selected: string[] = []): void {
    if (!node) return;
    if (node.kind === 'conjunction') node.isTested = this.isInsideTest;
    if (node.kind === 'identifier') this.identifier(node, selected);
    else if (node.kind === 'selector') this.expression(node.target, [nameOf(node.key), ...selected]);
    else if (node.kind === 'index' && node.index.kind === 'literal' && typeof node.index.value === 'string')
      this.expression(node.target, [node.index.value, ...selected]);
    else if (node.kind === 'struct') this.struct(node);
    else if (node.kind === 'comprehension') this.comprehension(node);
    else if (node.kind === 'binary') this.binary(node);
    else for (const part of partsOf(node)) this.expression(part);
  }

  private binary(node: Binary): void {
    const { isInsideTest } = this;
    this.isInsideTest ||= testedOperand(node) !== undefined;
    this.expression(node.left);
    this.expression(node.right);
    this.isInsideTest = isInsideTest;
  }

  private identifier(use: Identifier, selected: string[]): void {
    const level = use.name === '_' ? -1 : this.scopes.findLastIndex(({ names }) => names.has(use.name));
    const scope = this.scopes[level];
    const declared = scope?.names.get(use.name);
    const up = this.scopes.length - 1 - Math.max(level, 0);
    if (declared?.kind === 'field') {
      use.binding = { kind: 'field', up, key: declared.key, isRecursive: scope?.inside === declared.key };
      return;
    }
    const imported = this.file.imports.find(({ name }) => name === use.name);
    if (declared) use.binding = { ...declared, up };
    else if (imported) use.binding = { kind: 'import', path: imported.path };
    else use.binding = PREDECLARED.get(use.name.replace(/^__/, ''));
    if (use.binding?.kind === 'import' && selected[0])
      this.imported.push({ path: use.binding.path, member: selected[0], at: originOf(use.at) });
    if (use.binding) return;

    // A free name stands for a top-level field, which an input will add.
    use.binding = { kind: 'field', up, key: keyOfIdentifier(use.name), isRecursive: false };
    const known = this.free.get(use.name);
    if (known) {
      known.selections.push(selected);
      return;
    }
    const visible = [...this.scopes];
    const candidates = (): string[] => [
      ...visible.flatMap(({ names }) => [...names.keys()]),
      ...PREDECLARED.keys(),
    ];
    this.free.set(use.name, {
      use,
      selections: [selected],
      suggestion: () => didYouMean(use.name, candidates()),
    });
  }

  private struct(node: Struct): void {
    const scope: Scope = { names: namesDeclaredIn(node) };
    this.scopes.push(scope);
    for (const declaration of node.declarations) {
      scope.inside = declaration.kind === 'field' ? declaration.key : undefined;
      this.declaration(declaration);
    }
    this.scopes.pop();
  }

  private declaration(node: Declaration): void {
    if (node.kind === 'ellipsis') return;
    if (node.kind === 'computed-field' || node.kind === 'pattern') this.expression(node.label);
    const labelAlias = node.kind === 'pattern' ? node.labelAlias : undefined;
    if (labelAlias) this.enterVariables([labelAlias]);
    this.expression(node.kind === 'comprehension' ? node : node.value);
    if (labelAlias) this.scopes.pop();
  }

  private comprehension(node: Comprehension): void {
    const depth = this.scopes.length;
    for (const clause of node.clauses) {
      if (clause.kind === 'if') {
        this.expression(clause.condition);
      } else if (clause.kind === 'for') {
        this.expression(clause.source);
        this.enterVariables(clause.keyName ? [clause.keyName, clause.valueName] : [clause.valueName]);
      } else {
        this.expression(clause.value);
        this.enterVariables([clause.name]);
      }
    }
    this.struct(node.body);
    this.scopes.length = depth;
  }

  private enterVariables(names: string[]): void {
    this.scopes.push({ names: new Map(names.map((name) => [name, { kind: 'variable', name }])) });
  }
}

function namesDeclaredIn(struct: Struct): Map<string, Declared> {
  const names = new Map<string, Declared>();
  if (struct.alias) names.set(struct.alias, { kind: 'self' });
  for (const node of struct.declarations) {
    if (node.kind === 'field' && node.identifier)
      names.set(node.identifier, { kind: 'field', key: node.key });
  }
  const declareOnce = (name: string, declared: Declared, { at }: Declaration): void => {
    if (names.has(name)) {
      const details = { code: 'cue/syntax', at: originOf(at), next: 'Rename one of them.' };
      throw new UserError(`"${name}" is declared twice in the same braces.`, details);
    }
    names.set(name, declared);
  };
  for (const node of struct.declarations) {
    if (node.kind === 'let') declareOnce(node.name, { kind: 'let', declaration: node }, node);
    if (node.kind === 'field' && node.alias) declareOnce(node.alias, { kind: 'field', key: node.key }, node);
    if (node.kind === 'computed-field' && node.alias) {
      declareOnce(node.alias, { kind: 'computed-field', label: node.label }, node);
    }
  }
  return names;
}

function partsOf(node: Expression): (Expression | Comprehension | undefined)[] {
  switch (node.kind) {
    case 'interpolation':
      return node.parts;
    case 'index':
      return [node.target, node.index];
    case 'slice':
      return [node.target, node.from, node.to];
    case 'call':
      return [node.callee, ...node.args];
    case 'unary':
      return [node.operand];
    case 'conjunction':
      return node.terms;
    case 'disjunction':
      return node.terms.map(({ value }) => value);
    case 'list':
      return [...node.items, node.rest];
    default:
      return [];
  }
}
