import type { Finding } from '../../../core/checks/types.js';
import { compareText, plainId } from '../../../core/graph/ids.js';
import type { Address, GraphNode } from '../../../core/graph/types.js';
import { healthOf } from '../../../core/health/rules.js';
import type { Parents } from './parents.js';
import { inSlices } from './slices.js';

/** Also the order in which an entry's children are listed. */
const ROLES = ['cluster', 'namespace', 'cluster-scoped', 'missing', 'workload', 'object'] as const;

/** One line of the tree. */
export interface Entry {
  /** An object's id, also for a namespace, which stands for its Namespace. */
  readonly key: string;
  readonly role: (typeof ROLES)[number];
  readonly name: string;
  readonly children: Entry[];
  parent?: Entry;
  depth: number;
  /** Of a cluster or namespace: how many objects of each kind it holds. */
  readonly kinds?: Map<string, number>;
  /** How many broken or failed objects lie beneath it. */
  faults: number;
}

export interface Outline {
  readonly roots: readonly Entry[];
  readonly entries: ReadonlyMap<string, Entry>;
}

/** An object that is referred to and does not exist. */
export type Missing = Address & { readonly id: string };

interface OutlineParts {
  /** The name of the root, in a graph of one cluster. */
  title: string;
  nodes: readonly GraphNode[];
  parents: Parents;
  findings: readonly Finding[];
  missing: readonly Missing[];
}

export async function buildOutline({
  title,
  nodes,
  parents,
  findings,
  missing,
}: OutlineParts): Promise<Outline> {
  const builder = new OutlineBuilder(title);
  await inSlices(nodes, (batch) => {
    for (const node of batch) builder.add(node);
  });
  await inSlices(nodes, (batch) => {
    for (const node of batch) builder.place(node, parents.of(node));
  });
  for (const each of missing) builder.addMissing(each);

  const broken = findings.filter(({ severity }) => severity === 'error').map(({ holder }) => holder);
  const failed = nodes.filter(({ live, object }) => live && healthOf(object).state === 'failed');
  for (const id of new Set([...broken, ...failed.map(({ id }) => id)])) {
    for (const ancestor of ancestorsOf(builder.entries.get(id))) ancestor.faults++;
  }
  return { roots: arrange(builder.roots, 0), entries: builder.entries };
}

/** Nearest first. */
export function ancestorsOf(entry: Entry | undefined): Entry[] {
  return entry?.parent ? [entry.parent, ...ancestorsOf(entry.parent)] : [];
}

/** How many objects a cluster or namespace holds. */
export function sizeOf({ kinds }: Entry): number {
  return [...(kinds?.values() ?? [])].reduce((sum, each) => sum + each, 0);
}

class OutlineBuilder {
  readonly roots: Entry[] = [];
  readonly entries = new Map<string, Entry>();
  readonly #title: string;

  constructor(title: string) {
    this.#title = title;
  }

  add(node: GraphNode): void {
    if (isNamespace(node)) this.#namespace({ cluster: node.cluster, namespace: node.name });
    else this.#create(node.id, node.facts.pods ? 'workload' : 'object', node.name);
  }

  place(node: GraphNode, parentId: string | undefined): void {
    const namespace = isNamespace(node) ? undefined : this.#namespace(node);
    for (const kinds of [this.#cluster(node.cluster).kinds, namespace?.kinds]) {
      kinds?.set(node.kind, (kinds.get(node.kind) ?? 0) + 1);
    }
    const entry = this.entries.get(node.id);
    if (entry && namespace) adopt(this.entries.get(parentId ?? '') ?? namespace, entry);
  }

  addMissing(missing: Missing): void {
    if (this.entries.has(missing.id)) return;
    adopt(this.#namespace(missing), this.#create(missing.id, 'missing', missing.name));
  }

  #cluster(cluster: string | undefined): Entry {
    const key = `${cluster ?? ''}:`;
    const known = this.entries.get(key);
    if (known) return known;
    const entry = this.#create(key, 'cluster', cluster ?? this.#title, new Map());
    this.roots.push(entry);
    return entry;
  }

  #namespace({ cluster, namespace }: Pick<Address, 'cluster' | 'namespace'>): Entry {
    const key = plainId({ cluster, namespace: '', kind: 'Namespace', name: namespace });
    const known = this.entries.get(key);
    if (known) return known;
    const role = namespace === '' ? 'cluster-scoped' : 'namespace';
    const entry = this.#create(key, role, namespace || '(cluster-scoped)', new Map());
    adopt(this.#cluster(cluster), entry);
    return entry;
  }

  #create(key: string, role: Entry['role'], name: string, kinds?: Entry['kinds']): Entry {
    const entry = { key, role, name, kinds, children: [], depth: 0, faults: 0 };
    this.entries.set(key, entry);
    return entry;
  }
}

function isNamespace({ group, kind }: GraphNode): boolean {
  return group === '' && kind === 'Namespace';
}

function adopt(parent: Entry, child: Entry): void {
  // Owners that changed between two slices could otherwise close a loop.
  if (parent === child || ancestorsOf(parent).includes(child)) return;
  child.parent = parent;
  parent.children.push(child);
}

function arrange(entries: Entry[], depth: number): Entry[] {
  for (const entry of entries) {
    entry.depth = depth;
    arrange(entry.children, depth + 1);
  }
  return entries.sort((a, b) => ROLES.indexOf(a.role) - ROLES.indexOf(b.role) || compareText(a.key, b.key));
}
