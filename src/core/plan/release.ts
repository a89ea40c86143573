import type { Revision } from '../ledger/format.js';
import type { Problem } from '../objects/errors.js';
import type { Bundle, IgnoredSource } from '../sources/types.js';
import type { Workflow } from '../workflow/compile.js';
import type { Batch } from '../workflow/run.js';
import type { Images } from './images.js';

/** All that one `up` or `rollback` is to ship. Its `resources` are all that is known before the run, hooks included. */
export interface Release extends Batch {
  /** Their resources are among those of the release. */
  readonly workflows?: readonly Workflow[];
  /** The images to use instead of those in the sources, by container name or image name. */
  readonly images?: Images;
  /** The git commit that the sources are at. */
  readonly commit?: string;
  /** The earlier revision that this release repeats. */
  readonly restores?: Pick<Revision, 'number' | 'digest' | 'images'>;
  /** Gives the sources that a scan left out because Git ignores them. Only a plan that prunes needs them. */
  readonly renderIgnored?: () => Promise<IgnoredSource[]>;
  /** Warnings to show with the plan. */
  readonly findings?: readonly Problem[];
}

/** Workflows are not run as steps when one apply of all their resources does the same. */
export function workflowsToRun({ workflows = [] }: Release): readonly Workflow[] {
  return workflows.every(isOneBatch) ? [] : workflows;
}

/** Whether applying all its resources at once does what running its steps would. */
function isOneBatch({ context, steps, isCertain }: Workflow): boolean {
  if (!isCertain || !context.oamApp.application.workflow.isImplied || context.policies.pruneOnFailure)
    return false;
  return [...steps.values()].every(({ action: { placements = [], batches = [] } }) => {
    const isLinked = placements.some(
      ({ component }) => component.dependsOn.length + component.inputs.length > 0,
    );
    // A component has one batch for each of its stages.
    return !isLinked && batches.length <= placements.length;
  });
}

export function releaseOf({ resources, workflows, environment }: Bundle, images?: Images): Release {
  return {
    resources,
    healthChecks: workflows.flatMap(({ healthChecks }) => healthChecks),
    workflows,
    images,
    renderIgnored: async () => (await import('../sources/ignored.js')).renderIgnored(environment),
  };
}
