import type { Clusters } from '../ledger/session.js';
import type { OamApp } from '../oam/app.js';
import { withoutRepeats } from '../oam/render/application.js';
import { groupBy } from '../objects/collections.js';
import { type Problem, throwIfErrors } from '../objects/errors.js';
import type { SourcedObject } from '../objects/object.js';
import type { Resource } from '../objects/resource.js';
import type { Release, Run, Script } from '../plan/release.js';
import { type Batch, mergeBatches } from './action.js';
import { type Forecast, forecastOf, isOneBatch, keyOfResource } from './forecast.js';
import { readPolicies } from './policies/policies.js';
import { readFleet } from './policies/topology.js';
import { type Program, readProgram } from './program.js';
import { type Ask, runWorkflows } from './script.js';

interface Sources {
  objects: readonly SourcedObject[];
  oamApps: readonly OamApp[];
}

/** The release of sources that have Applications. Throws what is wrong in any policy or step. */
export async function workflowRelease(sources: Sources, clusters: Clusters, ask?: Ask): Promise<Release> {
  const fleet = await readFleet(clusters);
  const problems: Problem[] = [];
  const programs = sources.oamApps.map((oamApp) => {
    const policies = readPolicies(oamApp.application.policies, problems);
    const rendered = groupBy(oamApp.render().components, ({ placement }) => placement.component);
    return readProgram({ oamApp, policies, fleet, rendered }, problems);
  });
  const forecasts = programs.map(forecastOf);
  const findings = unreported([...problems, ...forecasts.flatMap(({ warnings }) => warnings)], sources);
  throwIfErrors(findings);

  const outsideSteps = { objects: objectsOutsideSteps(sources, programs), checks: [] };
  const limits = programs.flatMap(({ context }) => context.policies.revisionsKept ?? []);
  return {
    ...mergeBatches([outsideSteps, ...forecasts]),
    script: programs.every(isOneBatch) ? undefined : scriptOf(outsideSteps, programs, forecasts, ask),
    revisionsKept: limits.length > 0 ? Math.max(...limits) : undefined,
    findings,
  };
}

function scriptOf(
  outsideSteps: Batch,
  programs: readonly Program[],
  forecasts: readonly Forecast[],
  ask?: Ask,
): Script {
  const finalForms = new Map(forecasts.flatMap((forecast) => [...forecast.finalForms]));
  const guesses = forecasts.flatMap((forecast) => forecast.guesses);
  return {
    definition: programs.map(({ context }) => context.oamApp.application),
    isForeseen: forecasts.every(({ isCertain }) => isCertain),
    lateResources: guesses.length > 0 ? guesses : undefined,
    pruneOnFailure: programs.some(({ context }) => context.policies.pruneOnFailure),
    run(given) {
      const run = given.isRepeat ? skippingTo(finalForms, given) : given;
      return runWorkflows(outsideSteps, programs, run, ask);
    },
  };
}

/** Repairing drift must not take an object back through the forms that earlier steps give it, such as a canary's. */
function skippingTo(finalForms: ReadonlyMap<string, Resource>, run: Run): Run {
  const finalFormOf = (wanted: Resource): Resource => finalForms.get(keyOfResource(wanted)) ?? wanted;
  return { ...run, apply: (objects, checks) => run.apply(objects.map(finalFormOf), checks) };
}

/** Those of the other sources, and those that custom policies render. */
function objectsOutsideSteps({ objects, oamApps }: Sources, programs: readonly Program[]): Resource[] {
  const rendered = new Set(oamApps.flatMap((oamApp) => oamApp.render().objects));
  const ofPolicies = programs.flatMap(({ context: { oamApp, policies } }) =>
    oamApp.render().policyObjects.map((source) => ({ source, policy: policies.policyOf(source.object) })),
  );
  return [...objects.filter((source) => !rendered.has(source)).map((source) => ({ source })), ...ofPolicies];
}

/** Rendering reads some of the same properties, and its warnings have been shown. */
function unreported(problems: readonly Problem[], { oamApps }: Sources): Problem[] {
  const shown = new Set(oamApps.flatMap((oamApp) => oamApp.render().warnings.map(({ message }) => message)));
  return withoutRepeats(problems).filter(({ message }) => !shown.has(message));
}
