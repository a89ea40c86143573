import type { Vertex } from '../eval/vertex.js';
import { tokenize } from '../syntax/lexer.js';
import { parseWhole } from '../syntax/parse-expressions.js';
import { KIND } from '../values/kinds.js';
import { type Arguments, orFail, type Package } from './builtin.js';
import { type Tree, treeOf } from './tree.js';

function marshal(tree: Tree): string {
  if (Array.isArray(tree)) return `[${tree.map(marshal).join(',')}]`;
  if (tree instanceof Map)
    return `{${Array.from(tree, ([key, value]) => `${marshal(key)}:${marshal(value)}`).join(',')}}`;
  if (tree instanceof Uint8Array) return marshal(Buffer.from(tree).toString('base64'));
  if (typeof tree !== 'string') return String(tree);
  return JSON.stringify(tree).replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029');
}

function isValid(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

const STRING_OR_SPACE = /("[^"\\]*(?:\\.[^"\\]*)*")|\s+/g;

function compact(args: Arguments): string {
  const text = args.text(0);
  return isValid(text) ? text.replace(STRING_OR_SPACE, '$1') : args.fail('the text is not valid JSON');
}

/** JSON is CUE, and CUE's parser keeps the order of keys and the digits of numbers. */
function unmarshal(args: Arguments): Vertex {
  return args.near.holding(parseWhole(tokenize({ text: compact(args), file: args.name })));
}

export const json: Package = {
  Compact: { arity: 1, run: compact },
  Marshal: { arity: 1, run: (args) => marshal(orFail(treeOf(args.concrete(0)))) },
  Unmarshal: { arity: 1, run: unmarshal },
  Valid: { arity: 1, validates: KIND.string | KIND.bytes, run: (args) => isValid(args.bytes(0).toString()) },
};
