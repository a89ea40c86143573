import { loadReferences } from '../../core/plan/impact/references.js';
import type { PlanOptions } from '../../core/plan/plan.js';
import type { Project } from '../../core/project/types.js';
import { printProblems } from '../../ui/problems.js';
import { trustOf } from '../rules-flags.js';
import type { PlanFlags } from './flags.js';

/** With `optionalPacks`, a rule pack that cannot be loaded gives a warning in the plan, and stops nothing. */
export async function planOptions(
  flags: PlanFlags,
  project: Project,
  { optionalPacks = false } = {},
): Promise<PlanOptions> {
  const { rules, external, force, adopt, replace } = flags;
  const trust = trustOf(flags);
  const references = await loadReferences(project, {
    cwd: process.cwd(),
    rules,
    external,
    trust,
    optionalPacks,
  });
  printProblems(references.packs?.flatMap(({ warnings }) => warnings) ?? []);
  return {
    references,
    showCreated: flags['show-created'],
    consent: {
      force,
      adopt,
      replace,
      deleteData: flags['delete-data'],
      allowEmpty: flags['allow-empty'],
      createNamespace: flags['create-namespace'],
    },
  };
}
