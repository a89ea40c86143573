import type { Disjunction, Expression } from '../../syntax/ast.js';
import { describeAtom, isAtom } from '../../values/atoms.js';
import { nameOf } from '../../values/keys.js';
import { ALL_KINDS, describeKinds } from '../../values/kinds.js';
import { read } from '../read.js';
import type { Concrete, Vertex } from '../vertex.js';

/** Lists are described only this deep, which also ends a type that is a list of itself. */
const LIST_DEPTH = 3;
const SHOWN_ITEMS = 8;

/** One line of CUE text for a value, with all its alternatives. */
export function describe(vertex: Vertex, depth = 0): string {
  const value = read(vertex);
  const { alternatives = [] } = vertex;
  if (alternatives.length < 2) return describeOne(value, depth);
  const texts = alternatives.map(
    ({ value, isDefault }) => (isDefault ? '*' : '') + describeOne(value, depth),
  );
  return [...new Set(texts)].join(' | ');
}

function describeOne(value: Vertex, depth: number): string {
  if (value.conflict) return '_|_';
  if (!value.list || depth >= LIST_DEPTH) return describeMerged(value);
  const { items, isOpen, rests } = value.list;
  const texts = items.slice(0, SHOWN_ITEMS).map((item) => describe(item, depth + 1));
  if (items.length > SHOWN_ITEMS) {
    texts.push('...');
  } else if (isOpen) {
    const text = describe(value.detached(rests), depth + 1);
    texts.push(text.includes(' ') ? `...(${text})` : `...${text.replace(/^_$/, '')}`);
  }
  return `[${texts.join(', ')}]`;
}

/** What has been merged into a vertex so far. This evaluates nothing, so it is safe during expansion. */
export function describeMerged({ atom, kinds, checks = [] }: Vertex): string {
  if (atom !== undefined) return describeAtom(atom);
  const implied = checks.reduce((all, check) => all & check.kinds, ALL_KINDS);
  const type = checks.length > 0 && implied === kinds ? [] : [describeKinds(kinds)];
  return [...type, ...checks.map(({ text }) => text)].join(' & ');
}

export function describeConcrete(value: Concrete): string {
  return isAtom(value) ? describeAtom(value) : describeKinds(value.kinds);
}

/** The alternatives of a disjunction, as its author wrote them. */
export function describeTerms({ terms }: Disjunction): string {
  return [...new Set(terms.map(({ value }) => describeText(value)))].join(' | ');
}

function describeText(node: Expression): string {
  switch (node.kind) {
    case 'literal':
      return describeAtom(node.value);
    case 'identifier':
      return node.name;
    case 'selector':
      return `${describeText(node.target)}.${nameOf(node.key)}`;
    case 'unary':
      return node.operator + describeText(node.operand);
    case 'conjunction':
      return node.terms.map(describeText).join(' & ');
    case 'disjunction':
      return describeTerms(node);
    case 'call':
      return `${describeText(node.callee)}(${node.args.map(describeText).join(', ')})`;
    case 'list':
      return node.rest && node.items.length === 0 ? `[...${describeText(node.rest)}]` : '[...]';
    case 'struct':
      return '{...}';
    case 'bottom':
      return '_|_';
    default:
      return '...';
  }
}
