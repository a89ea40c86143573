import YAML, { type ScalarTag } from 'yaml';
import { messageOf } from '../../objects/errors.js';
import { parseGoNumber } from '../../objects/yaml/scalars.js';
import type { Vertex } from '../eval/vertex.js';
import { Decimal } from '../values/decimal.js';
import { type Arguments, orFail, type Package } from './builtin.js';
import { type Tree, treeOf } from './tree.js';

/** Text that some version of YAML would read as a bool, null, number or date. */
const MISREAD = [
  /^(?:|~|[yYnNtTfF]|[Yy]es|YES|[Nn]o|NO|[Oo]n|ON|[Oo]ff|OFF|[Tt]rue|TRUE|[Ff]alse|FALSE|[Nn]ull|NULL)$/,
  /^[-+]?(?:\.(?:inf|Inf|INF|nan|NaN|NAN)|0x[\da-fA-F_]+|0o[0-7_]+|0b[01_]+)$/,
  /^[-+]?(?:\.\d[\d_]*|\d[\d_]*(?:\.[\d_]*)?)(?:[eE][-+]?\d+)?$/,
  /^[-+]?\d[\d_]*(?::[0-5]?\d)+(?:\.[\d_]*)?$/,
  /^[-+0-9:. \t]+(?:[-:]|[tT])[-+0-9:. \t]+[zZ]?$/,
];
const NEEDS_ESCAPES = /[^\n\x20-\x7e\u00a0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd]/u;
const LOOKS_LIKE_SYNTAX = /^(?:[ #,[\]{}&*!|>'"%@`]|[-?:](?: |$)|---|\.\.\.)|: | #|[: ]$/;

function inline(text: string): string {
  if (NEEDS_ESCAPES.test(text) || text.includes('\n') || MISREAD.some((pattern) => pattern.test(text))) {
    return JSON.stringify(text).replace(/[\u{10000}-\u{10ffff}]/gu, (character) => {
      return `\\U${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(8, '0')}`;
    });
  }
  return LOOKS_LIKE_SYNTAX.test(text) ? `'${text.replaceAll("'", "''")}'` : text;
}

function scalar(text: string, indent: string): string {
  const fitsBlock =
    text.includes('\n') && !NEEDS_ESCAPES.test(text.replaceAll('\t', '')) && !/ \n| $/.test(text);
  if (!fitsBlock) return inline(text);
  let chomping = text.endsWith('\n') ? '' : '-';
  if (text.endsWith('\n\n') || text === '\n') chomping = '+';
  const lines = text.replace(/\n$/, '').split('\n');
  const header = `|${/^[ \n]/.test(text) ? '2' : ''}${chomping}`;
  return [header, ...lines.map((line) => line && (indent || '  ') + line)].join('\n');
}

function isBlock(tree: Tree): boolean {
  return (Array.isArray(tree) && tree.length > 0) || (tree instanceof Map && tree.size > 0);
}

/**
 * The text of CUE's own writer, which differs from that of any npm package. It ends up in objects, where
 * another spelling would be a change to roll out. The first line is not indented.
 */
function marshal(tree: Tree, indent: string): string {
  const deeper = `${indent}  `;
  if (Array.isArray(tree))
    return tree.map((item) => `- ${marshal(item, deeper)}`).join(`\n${indent}`) || '[]';
  if (tree instanceof Map) {
    const entries = Array.from(tree, ([key, value]) => {
      return `${inline(key)}:${isBlock(value) ? `\n${deeper}` : ' '}${marshal(value, deeper)}`;
    });
    return entries.join(`\n${indent}`) || '{}';
  }
  if (tree instanceof Uint8Array) return `!!binary ${Buffer.from(tree).toString('base64')}`;
  return typeof tree === 'string' ? scalar(tree, indent) : String(tree);
}

function document(args: Arguments, index: number): string {
  return `${marshal(orFail(treeOf(args.concrete(index))), '')}\n`;
}

function resolveNumber(text: string): bigint | Decimal | string {
  const digits = text.replaceAll('_', '');
  const isBrokenOctal = /^[-+]?0\d*[89]\d*$/.test(digits);
  if (parseGoNumber(text) === undefined || isBrokenOctal) return text;
  const isFloat = /^[^x]*[.e]/i.test(digits);
  if (isFloat) return Decimal.parse(digits);
  // From the text, since a JavaScript number is rounded above 2^53.
  const magnitude = BigInt(digits.replace(/^[-+]/, '').replace(/^0(?=\d)/, '0o'));
  return digits.startsWith('-') ? -magnitude : magnitude;
}

const NUMBER_TAG: ScalarTag = {
  tag: 'tag:yaml.org,2002:int',
  default: true,
  test: /^[-+.\d]/,
  resolve: resolveNumber,
};

/** Unlike plain data, the result keeps the order of keys such as "1", and tells 1.0 from 1. */
function documentsIn(args: Arguments): unknown[] {
  const documents = YAML.parseAllDocuments(args.text(0), {
    schema: 'failsafe',
    customTags: ['null', 'bool', NUMBER_TAG],
    merge: true,
    prettyErrors: false,
  });
  return documents.map((parsed) => {
    const [error] = parsed.errors;
    if (error) args.fail(error.message);
    try {
      return parsed.toJS({ mapAsMap: true });
    } catch (cause) {
      // An alias has no anchor, or aliases multiply past the package's limit.
      return args.fail(messageOf(cause));
    }
  });
}

function unmarshal(args: Arguments): Vertex {
  const documents = documentsIn(args);
  if (documents.length > 1) args.fail('the text holds several documents; use UnmarshalStream');
  return args.near.unifying([documents[0]]);
}

export const yaml: Package = {
  Marshal: { arity: 1, run: (args) => document(args, 0) },
  MarshalStream: { arity: 1, run: (args) => args.each(0, document).join('---\n') },
  Unmarshal: { arity: 1, run: unmarshal },
  UnmarshalStream: { arity: 1, run: documentsIn },
};
