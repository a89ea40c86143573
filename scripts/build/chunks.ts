import { resolve } from 'node:path';
import type { ChunkingContext } from 'rolldown';

/** The modules at which each everyday run starts to load code. */
const EVERYDAY_RUNS: Readonly<Record<string, readonly string[]>> = {
  main: ['src/main.ts', 'scripts/build/no-wsl.ts'],
  check: ['src/commands/check.ts', 'src/commands/graph/check.ts'],
  graph: ['src/commands/graph/index.ts', 'src/commands/graph/impact.ts'],
  list: ['src/commands/list.ts', 'src/commands/env/list.ts'],
  status: ['src/commands/status.ts'],
  def: ['src/commands/def/list.ts'],
  up: ['src/commands/up.ts'],
  ship: ['src/cli/delivery/up.ts', 'src/ui/delivery/results.ts'],
  oam: ['src/core/release/dry-run.ts', 'src/core/sources/oam/render.ts'],
  review: ['src/commands/diff.ts', 'src/cli/review.ts', 'src/core/sources/kustomize/build.ts'],
  synth: ['src/commands/synth.ts'],
  devfile: ['src/commands/devfile/merge.ts'],
};

function modulesLoadedBy(entries: readonly string[], context: ChunkingContext): Set<string> {
  const loaded = new Set(entries.map((entry) => resolve(entry)));
  // The set grows while it is walked.
  for (const id of loaded) {
    const module = context.getModuleInfo(id);
    for (const imported of module?.importedIds ?? []) loaded.add(imported);
  }
  return loaded;
}

/**
 * By default, each set of entries that share a module gets a chunk, which gives a run dozens of them. Node takes
 * most of a millisecond for each. So the modules that the same everyday runs load share one, named after those runs.
 */
export function chunkNamer(): (id: string, context: ChunkingContext) => string | undefined {
  let runs: [name: string, modules: Set<string>][] | undefined;
  return (id, context) => {
    runs ??= Object.entries(EVERYDAY_RUNS).map(([name, entries]) => [
      name,
      modulesLoadedBy(entries, context),
    ]);
    const names = runs.filter(([, modules]) => modules.has(id)).map(([name]) => name);
    // What reads the sources is needed by so many commands that a chunk of its own would only add to their start.
    if (names.includes('main') || (names.includes('check') && names.includes('synth'))) return 'main';
    return names.length > 0 ? names.join('-') : undefined;
  };
}
