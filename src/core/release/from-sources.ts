import type { Clusters } from '../ledger/session.js';
import { type Problem, throwIfErrors } from '../objects/errors.js';
import type { SourcedObject } from '../objects/object.js';
import type { Release } from '../plan/release.js';
import type { Bundle } from '../sources/types.js';
import { readClusters } from '../workflow/clusters.js';
import { compileWorkflow } from '../workflow/compile.js';

export async function releaseOf({ resources, oamApps }: Bundle, clusters: Clusters): Promise<Release> {
  const objects = resources.map(({ source }) => source);
  if (oamApps.length === 0) return plainRelease(objects);
  const known = await readClusters({ kubeconfig: clusters.kubeconfig, context: clusters.home.context });
  const problems: Problem[] = [];
  const workflows = oamApps.map((oamApp) => compileWorkflow(oamApp, known, problems));
  throwIfErrors(problems);
  const rendered = new Set(oamApps.flatMap((oamApp) => oamApp.render().objects));
  const others = plainRelease(objects.filter((source) => !rendered.has(source))).resources;
  return {
    resources: [
      ...others,
      ...workflows.flatMap((each) => each.policyResources),
      ...workflows.flatMap((each) => each.resources),
    ],
    healthChecks: workflows.flatMap(({ healthChecks }) => healthChecks),
    workflows,
  };
}

/** The objects as they are, with no workflow or policy. */
export function plainRelease(objects: readonly SourcedObject[]): Release {
  return { resources: objects.map((source) => ({ source })), healthChecks: [] };
}
