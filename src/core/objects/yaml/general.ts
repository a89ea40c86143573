import YAML, { type Alias, type CST, type ParsedNode, type Scalar, type YAMLMap, type YAMLSeq } from 'yaml';
import { type DataMap, isMap, setOwn } from '../data.js';
import { type Problem, UserError } from '../errors.js';
import { LIMITS } from '../limits.js';
import type { AliasExpander } from './aliases.js';
import { silentMistakeFinder } from './diagnose.js';
import * as faults from './faults.js';
import type { Offsets, Parsed } from './positions.js';
import { plainValue } from './scalars.js';
import type { Section } from './split.js';
import { StandardText } from './standardize.js';
import type { Dialect } from './types.js';

/** The package only builds the tree. This reader gives scalars, tags, merges and repeated keys their meaning. */
const TREE_ONLY = { schema: 'failsafe', resolveKnownTags: false, merge: false, uniqueKeys: false } as const;
const CONTROL_CHARACTER = /[^\t\n -\uFFFF]/;
const STANDARD_TAG = 'tag:yaml.org,2002:';
/** A second one of these at the top of a document starts another object, whose `---` was forgotten. */
const OBJECT_KEYS = new Set(['kind', 'metadata']);
/** Stands for the value of an anchor while that value is being read. */
const UNFINISHED = Symbol('unfinished');

const TAGGED_TYPES: ReadonlyMap<string, (value: unknown) => boolean> = new Map([
  ['null', (value: unknown): boolean => value === null],
  ['bool', (value) => typeof value === 'boolean'],
  ['int', (value) => typeof value === 'bigint' || Number.isInteger(value)],
  ['float', (value) => typeof value === 'bigint' || typeof value === 'number'],
]);

export interface GeneralOptions {
  dialect: Dialect;
  /** Without one, an alias gives the very value of its anchor, and not a copy. */
  aliases?: AliasExpander;
  offsets?: Offsets;
  /** Takes a warning for each repeated key. Without it, a repeated key is an error. */
  warnings?: Problem[];
}

/** Reads any one document with the `yaml` package. Throws a `UserError` for its first fault. */
export function readGenerally(section: Section, options: GeneralOptions): Parsed {
  return new GeneralReader(section, options).document();
}

class GeneralReader {
  readonly #section: Section;
  readonly #options: GeneralOptions;
  readonly #standard: StandardText;
  readonly #findMistake: ReturnType<typeof silentMistakeFinder>;
  readonly #anchors = new Map<string, unknown>();

  constructor(section: Section, options: GeneralOptions) {
    this.#section = section;
    this.#options = options;
    this.#standard = new StandardText(section.text);
    this.#findMistake = silentMistakeFinder(section.text);
  }

  document(): Parsed {
    const { text } = this.#section;
    const control = text.search(CONTROL_CHARACTER);
    if (control >= 0) this.#fail(faults.likelyFault(text, control, faults.CONTROL_CHARACTER));
    const [document, second] = new YAML.Composer(TREE_ONLY).compose(this.#tokens());
    const [error] = document?.errors ?? [];
    if (error) this.#fail(faults.syntaxFault(error.code, text, this.#errorOffset(error.pos[0])));
    if (second) this.#fail(faults.syntaxFault('MULTIPLE_DOCS', text, this.#errorOffset(second.range[0])));
    const root = document?.contents ?? null;
    return { value: this.#value(root, 0), start: root ? this.#startOf(root) : 0 };
  }

  /** Feeds the parser by hand, to stop before the tree takes up the stack or the memory. */
  *#tokens(): Generator<CST.Token> {
    const parser = new YAML.Parser();
    let count = 0;
    for (const lexeme of new YAML.Lexer().lex(this.#standard.text)) {
      yield* parser.next(lexeme);
      if (++count > LIMITS.tokens) this.#fail({ ...faults.TOO_MANY_TOKENS, offset: 0 });
      if (parser.stack.length > LIMITS.nesting) {
        this.#fail({ ...faults.TOO_DEEP, offset: this.#errorOffset(parser.offset) });
      }
    }
    yield* parser.end();
  }

  #value(node: ParsedNode | null, depth: number): unknown {
    if (node === null) return null;
    if (YAML.isAlias(node)) return this.#alias(node, depth);
    if (node.anchor) this.#anchors.set(node.anchor, UNFINISHED);
    // Go's parser reads past a tag that it does not know, such as `!Ref` or `!!python/unicode`.
    const isUnknownTag = node.tag !== undefined && node.tag !== '!' && !node.tag.startsWith(STANDARD_TAG);
    if (isUnknownTag && this.#options.dialect === 'core') this.#failAt(node, faults.UNKNOWN_ALIAS_OR_TAG);
    const value = YAML.isScalar(node) ? this.#scalar(node) : this.#collection(node, depth + 1);
    if (node.anchor) this.#anchors.set(node.anchor, value);
    return value;
  }

  #alias(node: Alias.Parsed, depth: number): unknown {
    const refuse = (limit: string): never => this.#failAt(node, faults.aliasLimit(limit));
    const value = this.#anchors.get(node.source);
    if (value === undefined) this.#failNear(node, faults.UNKNOWN_ALIAS_OR_TAG);
    if (value === UNFINISHED) refuse(`${LIMITS.nesting} levels of nesting`);
    const { aliases } = this.#options;
    return aliases ? aliases.copy(value, depth, refuse) : value;
  }

  #scalar(node: Scalar.Parsed): unknown {
    const { source, tag, type } = node;
    if (tag === undefined) {
      if (type !== 'PLAIN') return source;
      const mistake = this.#findMistake?.(source, this.#startOf(node));
      if (mistake) this.#fail(mistake);
      return plainValue(source, this.#options.dialect);
    }
    const typeName = tag.replace(STANDARD_TAG, '');
    if (typeName === 'binary') return Buffer.from(source, 'base64').toString();
    const fits = TAGGED_TYPES.get(typeName);
    if (!fits) return source;
    const value = plainValue(source, this.#options.dialect);
    return fits(value) ? value : this.#failAt(node, faults.WRONG_TAG);
  }

  #collection(node: YAMLMap.Parsed | YAMLSeq.Parsed, depth: number): unknown {
    if (!YAML.isSeq(node)) return this.#map(node, depth);
    const list: unknown[] = [];
    for (const item of node.items) {
      this.#options.offsets?.set(list, list.length, { key: this.#startOf(item), value: this.#startOf(item) });
      list.push(this.#value(item, depth));
    }
    return list;
  }

  #map(node: YAMLMap.Parsed, depth: number): DataMap {
    const map: DataMap = {};
    const written = new Set<string>();
    for (const { key, value } of node.items) {
      if (isMergeKey(key)) {
        this.#merge(map, value ?? key, depth);
        continue;
      }
      const name = this.#key(key, depth);
      if (written.has(name)) this.#reportRepeated(key, name, depth);
      written.add(name);
      setOwn(map, name, this.#value(value, depth));
      const isEmpty = value === null || value.range[0] === value.range[1];
      this.#options.offsets?.set(map, name, {
        key: this.#startOf(key),
        value: this.#startOf(isEmpty ? key : value),
      });
    }
    return map;
  }

  #key(node: ParsedNode, depth: number): string {
    const key = this.#value(node, depth);
    // An unrendered `{{ x }}` is the usual cause: it reads as a map whose key is a map.
    if (typeof key === 'object' && key !== null) this.#failNear(node, faults.COLLECTION_AS_KEY);
    return String(key);
  }

  #reportRepeated(key: ParsedNode, name: string, depth: number): void {
    const { warnings } = this.#options;
    const { message, next } = faults.duplicateKey(name);
    if (!warnings || (depth === 1 && OBJECT_KEYS.has(name))) this.#failAt(key, faults.duplicateKey(name));
    warnings.push({
      severity: 'warning',
      code: 'yaml/duplicate-key',
      message: `${message} Its last value wins, as in kubectl.`,
      at: this.#section.originAt(this.#startOf(key)),
      next,
    });
  }

  /** In Go, `<<` replaces the keys written above it. By the standard they stay. In both, the first map listed wins. */
  #merge(map: DataMap, node: ParsedNode, depth: number): void {
    const { dialect, offsets } = this.#options;
    const sources = [this.#value(node, depth)].flat();
    if (!sources.every(isMap)) this.#failAt(node, faults.BAD_MERGE);
    const replaces = dialect === 'kubectl';
    for (const source of replaces ? sources.reverse() : sources) {
      for (const [name, value] of Object.entries(source)) {
        if (!replaces && Object.hasOwn(map, name)) continue;
        setOwn(map, name, value);
        const entry = offsets?.get(source, name);
        if (entry) offsets?.set(map, name, entry);
      }
    }
  }

  #startOf(node: ParsedNode): number {
    return this.#standard.savedOffset(node.range[0]);
  }

  /** Points past any indent. An error at the very end belongs to the last line, not to the next document. */
  #errorOffset(offset: number): number {
    const { text } = this.#section;
    const saved = Math.min(this.#standard.savedOffset(offset), text.length - 1);
    return saved + text.slice(saved).search(/[^ ]/);
  }

  #failNear(node: ParsedNode, advice: faults.Advice): never {
    this.#fail(faults.likelyFault(this.#section.text, this.#startOf(node), advice));
  }

  #failAt(node: ParsedNode, advice: faults.Advice): never {
    this.#fail({ ...advice, offset: this.#startOf(node) });
  }

  #fail({ message, next, offset, code = 'yaml/syntax' }: faults.Fault): never {
    throw new UserError(message, { code, at: this.#section.originAt(offset), next });
  }
}

function isMergeKey(key: ParsedNode): boolean {
  if (!YAML.isScalar(key) || key.source !== '<<') return false;
  return key.tag === undefined ? key.type === 'PLAIN' : key.tag === `${STANDARD_TAG}merge`;
}
