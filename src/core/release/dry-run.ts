import type { Problem } from '../objects/errors.js';
import type { KubeObject } from '../objects/object.js';
import { checkImageNames, type Images, setImages } from '../plan/images.js';
import { releaseOf, workflowsToRun } from '../plan/release.js';
import { type StepSummary, summariseStep } from '../plan/summary.js';
import { render } from '../sources/render.js';
import type { SourceOptions } from '../sources/types.js';
import { objectsOfResources } from '../workflow/expected.js';
import { requireApplication } from './controller.js';

interface DryRun {
  /** The OAM Applications, as a KubeVela controller would take them. */
  applications: KubeObject[];
  objects: KubeObject[];
  /** The workflows that `up` would run. */
  steps: StepSummary[];
  warnings: Problem[];
}

/** What `up` would send, worked out with no cluster. */
export async function dryRun(options: SourceOptions, images?: Images): Promise<DryRun> {
  const bundle = await render({ ...options, purpose: 'apply' });
  if (options.stage === 'application') requireApplication(bundle);
  const objects = objectsOfResources(bundle.resources).map(({ object }) => object);
  checkImageNames(objects, images);
  return {
    applications: bundle.oamApps.flatMap((oamApp) => oamApp.manifests(options.oamVersion)),
    objects: images ? objects.map((object) => setImages(object, images)) : objects,
    steps: workflowsToRun(releaseOf(bundle)).map(({ root }) => summariseStep(root)),
    warnings: bundle.warnings,
  };
}
