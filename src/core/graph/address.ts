import { listAt, textOf } from '../objects/data.js';
import { UserError } from '../objects/errors.js';
import { DEFAULT_NAMESPACE, definedKind } from '../objects/scope.js';
import { didYouMean, nearest } from '../objects/suggest.js';
import { isNamed } from './facts/types.js';
import { parseId, parseKind } from './ids.js';
import { isEdge } from './store/edges.js';
import type { Graph } from './store/graph.js';
import type { ReferenceTable } from './table/table.js';
import type { Address } from './types.js';

/* What users type for objects and kinds: ids, and kubectl's forms such as `deploy/web`. */

const MOST_LISTED = 6;

type Kind = Pick<Address, 'kind' | 'group'>;

/** Kinds by every lower-case word that kubectl would take for them. */
function kindWords(table: ReferenceTable, graph?: Graph): Map<string, Kind> {
  const words = new Map<string, Kind>();
  function learn(kind: string): void {
    const word = kind.toLowerCase();
    for (const form of [`${word}s`, `${word}es`, word.replace(/y$/, 'ies'), word]) words.set(form, { kind });
  }
  const nodes = graph?.nodes() ?? [];
  for (const { object } of nodes.filter(({ kind }) => kind === 'CustomResourceDefinition')) {
    const { kind } = definedKind(object);
    for (const name of listAt(object, ['spec', 'names', 'shortNames'])) words.set(textOf(name), { kind });
  }
  for (const kind of table.kinds) {
    for (const name of table.rulesFor(kind).shortNames ?? []) words.set(name, kind);
  }
  for (const kind of new Set([...table.kinds, ...nodes].map((each) => each.kind))) learn(kind);
  return words;
}

function kindFor(typed: string, words: ReadonlyMap<string, Kind>): Kind {
  const { kind: word, group } = parseKind(typed);
  const known = words.get(word.toLowerCase()) ?? (/^[A-Z*]/.test(word) ? { kind: word } : undefined);
  if (!known) {
    throw new UserError(`"${word}" is not a kind that Keelson knows.`, {
      code: 'graph/unknown-kind',
      next: didYouMean(word, words.keys()) ?? 'Write the kind as objects do, such as ConfigMap.',
    });
  }
  if (group === '') return known;
  // kubectl also takes a version before the group, as in `deployments.v1.apps`.
  const unversioned = group.replace(/^v\d\w*\./, '');
  return { kind: known.kind, group: group === 'core' ? '' : unversioned };
}

/** The words, such as `cm` and `secrets`, that stand for the kinds of a graph's objects. */
export function kindAliases(graph: Graph): [word: string, kind: string][] {
  const present = new Set(graph.nodes().map(({ kind }) => kind));
  const aliases = Array.from(kindWords(graph.table, graph), ([word, { kind }]): [string, string] => [
    word,
    kind,
  ]);
  return aliases.filter(([, kind]) => present.has(kind));
}

/** The kinds that words such as `deploy` and `secrets` stand for. */
export function resolveKinds(graph: Graph, typed: readonly string[]): string[] {
  const words = typed.length > 0 ? kindWords(graph.table, graph) : new Map();
  return typed.map((word) => kindFor(word, words).kind);
}

type PartialAddress = Partial<Address> & { name: string };

function parseTyped(text: string, words: ReadonlyMap<string, Kind>): PartialAddress {
  const id = parseId(text);
  if (id) return { ...id, group: undefined, ...kindFor(text.split('/')[1] ?? '', words) };
  const [, cluster, kind, name] = /^(?:([^:/]+):)?([^:/]+)\/(.+)$/s.exec(text) ?? [];
  return kind && name ? { cluster, name, ...kindFor(kind, words) } : { name: text };
}

/** Patterns for objects that something else creates. Without a namespace, one stands for every namespace. */
export function parseExternal(texts: readonly string[], table: ReferenceTable): Address[] {
  const words = texts.length > 0 ? kindWords(table) : new Map();
  return texts.map((text) => {
    const { kind, namespace = '*', ...rest } = parseTyped(text, words);
    if (kind !== undefined) return { ...rest, kind, namespace };
    throw new UserError(`The external object "${text}" has no kind.`, {
      code: 'graph/external',
      next: `Write kind/name or namespace/Kind/name, such as secret/${text}.`,
    });
  });
}

/**
 * The id of the object that a user means, which may be one that is only referred to. With no namespace in
 * the text or in `namespace`, any namespace will do if only one has such an object.
 */
export function resolveId(graph: Graph, text: string, namespace?: string): string {
  if (graph.node(text)) return text;
  const typed = parseTyped(text, kindWords(graph.table, graph));
  const candidates = knownAddresses(graph).filter((address) => isOfKindAndCluster(address, typed));
  const named = candidates.filter(({ name }) => name === typed.name);
  function idsIn(scope: string | undefined): string[] {
    const here = named.filter((address) => scope === undefined || [scope, ''].includes(address.namespace));
    return [...new Set(here.map((address) => graph.index.idOf(address)))].sort();
  }
  const given = typed.namespace ?? namespace;
  const ids = idsIn(given);
  // Of several, one in the default namespace wins, as it would for kubectl.
  const [only, other] = ids.length > 1 ? idsIn(given ?? DEFAULT_NAMESPACE) : ids;
  if (only !== undefined && other === undefined) return only;
  if (ids.length > 0) {
    throw new UserError(`"${text}" could mean ${ids.length} objects.`, {
      code: 'graph/ambiguous',
      next: `Give the whole id, such as ${ids.slice(0, MOST_LISTED).join(' or ')}.`,
    });
  }
  const names = candidates.map(({ name }) => name);
  const nearName = nearest(typed.name, names);
  const meant = named[0] ?? candidates.find(({ name }) => name === nearName);
  throw new UserError(`There is no "${text}", and nothing refers to it.`, {
    code: 'graph/not-found',
    next: meant ? `Did you mean ${graph.index.idOf(meant)}?` : 'Run `keelson graph` to see the objects.',
  });
}

function isOfKindAndCluster(address: Address, typed: PartialAddress): boolean {
  return (['cluster', 'kind', 'group'] as const).every((part) => {
    return typed[part] === undefined || address[part] === undefined || typed[part] === address[part];
  });
}

function knownAddresses(graph: Graph): Address[] {
  return graph.nodes().flatMap((node) => {
    const { references, creations } = node.facts;
    const created = creations.flatMap((creation) => graph.index.createdBy(creation));
    const named = references.filter(isNamed).filter((reference) => isEdge(graph.index, reference));
    return [node, ...named.map(({ target }) => target), ...created];
  });
}
