import { resolve } from 'node:path';
import type { Graph } from '../graph/store/graph.js';
import { loadTable } from '../graph/table/load.js';
import type { ReferenceTable } from '../graph/table/table.js';
import { collectProblems, type Problem, throwIfErrors } from '../objects/errors.js';
import { isRemote } from './layout.js';
import type { PackEdges } from './pack-edges.js';
import { splitSources } from './sources.js';
import type { Pack, Trust } from './types.js';

interface RulesOptions {
  cwd: string;
  trust?: Trust;
  /** The packs of an earlier load. Those from a registry are not pulled again. */
  loaded?: readonly Pack[];
}

interface Rules {
  table: ReferenceTable;
  packs: Pack[];
  /** Absolute paths of the files and folders that they were read from. */
  paths: string[];
}

/** Loads what `--rules` names: YAML rules and Rego packs. The code for packs is loaded only if there is one. */
export async function loadRules(sources: readonly string[], options: RulesOptions): Promise<Rules> {
  const { cwd, trust, loaded = [] } = options;
  const { yaml, packSources } = splitSources(sources, cwd);
  const problems: Problem[] = [];
  const table = await collectProblems(problems, () => loadTable(yaml, cwd));
  const packs: Pack[] = [];
  for (const source of packSources) {
    const { loadPack } = await import('./load.js');
    const pulled = loaded.find((pack) => isRemote(source) && pack.source === source);
    const pack = pulled ?? (await collectProblems(problems, () => loadPack(source, cwd, trust)));
    if (pack) packs.push(pack);
  }
  throwIfErrors(problems);
  const paths = [...yaml.map((path) => resolve(cwd, path)), ...packs.flatMap((pack) => pack.paths)];
  return { table: table as ReferenceTable, packs, paths };
}

/** Runs the packs on the graph's objects, and adds their edges to it. */
export async function addPackEdges(graph: Graph, packs: readonly Pack[]): Promise<PackEdges | undefined> {
  if (packs.length === 0) return undefined;
  const { PackEdges } = await import('./pack-edges.js');
  const rules = packs.flatMap((pack) => pack.rules);
  return PackEdges.addTo(graph, rules);
}
