import { resolve } from 'node:path';
import type { Graph } from '../graph/store/graph.js';
import { loadTable } from '../graph/table/load.js';
import type { ReferenceTable } from '../graph/table/table.js';
import { append } from '../objects/data.js';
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
  /** For work that must go on, such as a rollback: a pack that cannot be loaded is left out with a warning. */
  optionalPacks?: boolean;
}

interface Rules {
  table: ReferenceTable;
  packs: Pack[];
  /** Those of the packs, and one for each optional pack that was left out. */
  warnings: Problem[];
  /** Absolute paths of the files and folders that they were read from. */
  paths: string[];
}

/** Loads what `--rules` names: YAML rules and Rego packs. The code for packs is loaded only if there is one. */
export async function loadRules(sources: readonly string[], options: RulesOptions): Promise<Rules> {
  const { cwd, trust, loaded = [], optionalPacks } = options;
  const { yaml, packSources } = splitSources(sources, cwd);
  const problems: Problem[] = [];
  const table = await collectProblems(problems, () => loadTable(yaml, cwd));
  const packs: Pack[] = [];
  const warnings: Problem[] = [];
  for (const source of packSources) {
    const { loadPack } = await import('./load.js');
    const pulled = loaded.find((pack) => isRemote(source) && pack.source === source);
    const faults: Problem[] = [];
    const pack = pulled ?? (await collectProblems(faults, () => loadPack(source, cwd, trust)));
    if (pack) {
      packs.push(pack);
      append(warnings, pack.warnings);
    } else if (optionalPacks) warnings.push(leftOut(source, faults));
    else append(problems, faults);
  }
  throwIfErrors(problems);
  const paths = [...yaml.map((path) => resolve(cwd, path)), ...packs.flatMap((pack) => pack.paths)];
  return { table: table as ReferenceTable, packs, warnings, paths };
}

function leftOut(source: string, faults: readonly Problem[]): Problem {
  const cause = faults.find(({ severity }) => severity === 'error');
  return {
    severity: 'warning',
    code: 'pack/not-loaded',
    message: `The references that the pack ${source} finds were not checked. ${cause?.message}`,
    at: cause?.at,
    next: cause?.next,
  };
}

/** Runs the packs on the graph's objects, and adds their edges to it. */
export async function addPackEdges(graph: Graph, packs: readonly Pack[]): Promise<PackEdges | undefined> {
  if (packs.length === 0) return undefined;
  const { PackEdges } = await import('./pack-edges.js');
  const rules = packs.flatMap((pack) => pack.rules);
  return PackEdges.addTo(graph, rules);
}
