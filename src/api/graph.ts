import type { Finding } from '../core/checks/types.js';
import { resolveId } from '../core/graph/address.js';
import {
  type Affected,
  type ImpactOptions,
  impactOf,
  resolveEdgeTypes,
} from '../core/graph/analyses/impact.js';
import { type ListedEdge, listGraph, type Resource } from '../core/graph/views/listing.js';
import { checkOpenGraph } from '../core/inspect/findings.js';
import { openGraph } from '../core/inspect/open.js';
import type { Problem } from '../core/objects/errors.js';

export type { Affected, Finding, ImpactOptions, ListedEdge as Edge, Resource };

/** Each option means what the flag of that name does. */
export interface LoadGraphOptions {
  /** Files and folders of any source. Default: the project in `cwd`. */
  files?: readonly string[];
  /** Default: the working folder. */
  cwd?: string;
  namespace?: string;
  rules?: readonly string[];
  external?: readonly string[];
  /** Read clusters too; `{}` reads the current context. */
  live?: { kubeconfig?: string; contexts?: readonly string[] };
}

export interface LoadedGraph {
  /** What was passed over or could not be read. */
  readonly warnings: readonly Problem[];
  /** What `keelson graph --json` prints. */
  list(): { resources: Resource[]; edges: ListedEdge[] };
  /** The findings of `keelson graph check`. */
  check(): Finding[];
  /** What `keelson graph impact` finds. Takes an id, or kubectl's form of one. */
  impact(id: string, options?: ImpactOptions): Affected[];
}

/** Reads sources, clusters or both into a graph. Errors have a `code`, and may have `at` and `next`. */
export async function loadGraph(options: LoadGraphOptions = {}): Promise<LoadedGraph> {
  const { files, cwd = process.cwd(), namespace, rules, external, live } = options;
  const opened = await openGraph({ sources: { files, cwd, namespace }, rules, external, live });
  const { graph, warnings } = opened;
  const { findings } = await checkOpenGraph(opened, { only: ['references'] });
  return {
    warnings,
    list: () => listGraph(graph),
    check: () => [...findings],
    impact(id, { edgeTypes = [], ...rest } = {}) {
      return impactOf(graph, resolveId(graph, id, namespace), {
        ...rest,
        edgeTypes: resolveEdgeTypes(graph, edgeTypes),
      });
    },
  };
}
