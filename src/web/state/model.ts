import { type KindAliases, SearchIndex } from '../../core/graph/analyses/search.js';
import { kindKey } from '../../core/graph/ids.js';
import { Multimap } from '../../core/graph/multimap.js';
import type { TrafficPath, WorkloadTraffic } from '../../core/graph/views/traffic/types.js';
import type { PageData, PageFinding, PageObject } from '../../core/inspect/page-data.js';

export interface Link {
  from: PageObject;
  to: PageObject;
  type: string;
  field: string;
}

export type Severity = PageFinding['severity'];

/** The requests that pass straight from one object to another. */
interface Passage {
  /** Their hosts, paths and ports. */
  labels: Set<string>;
  /** None of them arrives. */
  isBlocked: boolean;
}

/** The page's copy of one cluster's graph, indexed. */
export class Model {
  readonly objects: readonly PageObject[];
  readonly links: Link[] = [];
  /** Errors first. */
  readonly findings: readonly PageFinding[];
  readonly notChecked: readonly string[];
  /** On the page of a change, what it was compared with. */
  readonly base?: string;
  readonly #kindAliases: KindAliases;
  readonly #passages = new Map<string, Passage>();
  readonly #byId: ReadonlyMap<string, PageObject>;
  readonly #outgoing = new Multimap<Link>();
  readonly #incoming = new Multimap<Link>();
  readonly #findings = new Multimap<PageFinding>();
  /** The ids of what has failed, and of the workloads that are not healthy because of it. */
  readonly #failed = new Set<string>();
  #index?: SearchIndex<PageObject>;

  constructor({ objects, edges, findings, notChecked, kindAliases, base }: PageData, cluster?: string) {
    this.notChecked = notChecked;
    this.base = base;
    this.#kindAliases = kindAliases;
    this.objects = objects.filter((object) => object.cluster === cluster);
    this.#byId = new Map(this.objects.map((object) => [object.id, object]));
    for (const [start, end, type, field] of edges) {
      const [from, to] = [objects[start], objects[end]];
      if (!from || !to || from.cluster !== cluster) continue;
      const link = { from, to, type, field };
      this.links.push(link);
      this.#outgoing.add(from.id, link);
      this.#incoming.add(to.id, link);
    }
    for (const { id, health, workload } of this.objects) {
      if (health?.state !== 'failed') continue;
      this.#failed.add(id);
      const owner = this.object(workload);
      if (owner && stateOf(owner)) this.#failed.add(owner.id);
    }
    for (const path of this.objects.flatMap(pathsOf)) this.#notePassages(path);
    // A finding that is about no object, such as a file that does not render, belongs to every cluster.
    const elsewhere = new Set(objects.filter((object) => object.cluster !== cluster).map(({ id }) => id));
    this.findings = findings
      .filter(({ holder }) => !elsewhere.has(holder))
      .sort((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'));
    for (const finding of this.findings) {
      this.#findings.add(finding.holder, finding);
      const target = this.object(finding.target);
      if (target?.absence) this.#findings.add(target.id, finding);
    }
  }

  #notePassages({ request, hops, obstacle }: TrafficPath): void {
    for (const [index, { id, port }] of hops.entries()) {
      const previous = hops[index - 1];
      if (!previous) continue;
      const key = `${previous.id}\n${id}`;
      const passage = this.#passages.get(key) ?? { labels: new Set(), isBlocked: true };
      // A path ends with a Service and a workload, and the host and path decide which Service.
      const label = [index === hops.length - 2 && request, port && `port ${port}`].filter(Boolean).join('\n');
      if (label !== '') passage.labels.add(label);
      passage.isBlocked &&= obstacle !== undefined;
      this.#passages.set(key, passage);
    }
  }

  /** That of a ReplicaSet or a Pod is its workload's. */
  trafficOf(object: PageObject): WorkloadTraffic | undefined {
    return (this.object(object.workload) ?? object).traffic;
  }

  trafficBetween(from: PageObject, to: PageObject): Passage | undefined {
    return this.#passages.get(`${from.id}\n${to.id}`);
  }

  object(id = ''): PageObject | undefined {
    return this.#byId.get(id);
  }

  outgoing({ id }: PageObject): Link[] {
    return [...this.#outgoing.get(id)];
  }

  incoming({ id }: PageObject): Link[] {
    return [...this.#incoming.get(id)];
  }

  /** Those of an absent object are the references that miss it. */
  findingsOf({ id }: PageObject): PageFinding[] {
    return [...this.#findings.get(id)];
  }

  /** The worst that is wrong with an object. */
  severityOf(object: PageObject): Severity | undefined {
    return this.#failed.has(object.id) ? 'error' : this.findingsOf(object)[0]?.severity;
  }

  /** Those that have objects, with '' for the cluster-scoped ones. */
  namespaces(): string[] {
    const present = this.objects.filter(({ absence }) => !absence);
    return [...new Set(present.map(({ namespace }) => namespace))].sort();
  }

  search(query: string): PageObject[] {
    if (!this.#index) {
      this.#index = new SearchIndex(this.#kindAliases);
      for (const object of this.objects) this.#index.add(object, object.labels);
    }
    return this.#index.search(query);
  }

  /** What would go with a Namespace or a CustomResourceDefinition. */
  contentsOf({ kind, name, defines, absence }: PageObject): PageObject[] {
    if (absence) return [];
    const present = this.objects.filter((object) => !object.absence);
    if (kind === 'Namespace') return present.filter(({ namespace }) => namespace === name);
    return defines ? present.filter((object) => kindOf(object) === defines) : [];
  }
}

export function pathsOf({ traffic }: PageObject): TrafficPath[] {
  return traffic ? [...traffic.inbound, ...traffic.outbound] : [];
}

/** What to say beside an object that is absent, part of a change, or not healthy. */
export function stateOf({ absence, change, health }: PageObject): string | undefined {
  return absence ?? change?.action ?? (health?.state === 'healthy' ? undefined : health?.state);
}

function kindOf({ kind, apiVersion = '' }: PageObject): string {
  return kindKey({ kind, group: apiVersion.split('/').at(-2) ?? '' });
}
