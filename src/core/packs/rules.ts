import { resolve } from 'node:path';
import type { Graph } from '../graph/store/graph.js';
import { loadTable } from '../graph/table/load.js';
import type { ReferenceTable } from '../graph/table/table.js';
import { append } from '../objects/data.js';
import { collectProblems, KeelsonError, type Problem, throwIfErrors, UserError } from '../objects/errors.js';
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
  /** A warning for each optional pack that could not be loaded. */
  skippedPacks: Problem[];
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
  const skippedPacks: Problem[] = [];
  for (const source of packSources) {
    const { loadPack } = await import('./load.js');
    const pulled = loaded.find((pack) => isRemote(source) && pack.source === source);
    try {
      packs.push(pulled ?? (await loadPack(source, cwd, trust)));
    } catch (error) {
      if (optionalPacks && error instanceof KeelsonError) skippedPacks.push(skippedWarning(source, error));
      else if (error instanceof UserError) append(problems, error.problems);
      else throw error;
    }
  }
  throwIfErrors(problems);
  const paths = [...yaml.map((path) => resolve(cwd, path)), ...packs.flatMap((pack) => pack.paths)];
  return { table: table as ReferenceTable, packs, skippedPacks, paths };
}

function skippedWarning(source: string, { message, at, next }: KeelsonError): Problem {
  return {
    severity: 'warning',
    code: 'pack/not-loaded',
    message: `The pack ${source} could not be loaded, so its rules were not checked. ${message}`,
    at,
    next,
  };
}

/** Runs the packs on the graph's objects, and adds their edges to it. */
export async function addPackEdges(graph: Graph, packs: readonly Pack[]): Promise<PackEdges | undefined> {
  if (packs.length === 0) return undefined;
  const { PackEdges } = await import('./pack-edges.js');
  const rules = packs.flatMap((pack) => pack.rules);
  return PackEdges.addTo(graph, rules);
}
