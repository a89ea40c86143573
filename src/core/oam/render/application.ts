import { isDeepStrictEqual } from 'node:util';
import { parseFieldPath } from '../../cue/field-path.js';
import { groupBy, memoised, uniqueBy } from '../../objects/collections.js';
import { type Problem, throwIfErrors } from '../../objects/errors.js';
import { identityOf, idOf, keyOf } from '../../objects/identity.js';
import type { SourcedObject } from '../../objects/object.js';
import { Scopes } from '../../objects/scope.js';
import { prerequisitesOf } from '../application/dependencies.js';
import { type Input, LOCAL_CLUSTER } from '../application/model.js';
import { isAboutProperty } from '../properties/wording.js';
import { duplicateObjects } from './collisions.js';
import { type RenderEnvironment, renderComponent } from './component/render.js';
import { renderPolicies } from './policies.js';
import { awaitedInputs, type Scheduled, schedule } from './schedule.js';
import type { RenderedApplication, RenderedComponent } from './types.js';

/** Throws the errors of all components at once. */
export function renderApplication(environment: RenderEnvironment): RenderedApplication {
  const problems: Problem[] = [];
  const components = renderScheduled(schedule(environment.application, problems), environment, problems);
  const policyObjects = renderPolicies(environment, components, problems);

  linkPrerequisites(components);
  const objects = listOnce(byCluster(components, policyObjects), problems);
  const distinct = withoutRepeats(problems);
  throwIfErrors(distinct);
  return { components, policyObjects, objects, warnings: distinct };
}

/**
 * Finds the mistakes in the types and properties of an Application that was read with `readingProblems`. It leaves
 * out the mistakes that only follow from a part that could not be read.
 */
export function furtherProblems(
  environment: RenderEnvironment,
  readingProblems: readonly Problem[],
): Problem[] {
  const malformed = readingProblems.filter(({ code }) => code === 'oam/invalid');
  const incomplete = new Set(malformed.map(({ at }) => at?.component));
  const found: Problem[] = [];
  renderScheduled(schedule(environment.application, []), environment, found);
  return withoutRepeats(found).filter((problem) => {
    if (problem.code === 'oam/unknown-type') return true;
    if (problem.code === 'oam/missing-property') return !incomplete.has(problem.at?.component);
    return isAboutProperty(problem);
  });
}

function renderScheduled(
  scheduled: readonly Scheduled[],
  environment: RenderEnvironment,
  problems: Problem[],
): RenderedComponent[] {
  const isWaiting = (entry: Scheduled): boolean =>
    awaitedInputs(entry).length > 0 || environment.loaded.isMissing(entry.placement);
  const waiting = scheduled.filter(isWaiting);
  const ready = scheduled.filter((entry) => !isWaiting(entry));
  const components = ready.flatMap(
    ({ placement }) => renderComponent(placement, environment, problems) ?? [],
  );
  problems.push(...waiting.flatMap((entry) => checkWaiting(entry, environment)));
  return components;
}

/** Removes repeats: one mistake is found once for each use of the property and each placement of its component. */
export function withoutRepeats(problems: readonly Problem[]): Problem[] {
  return uniqueBy(problems, ({ message, at }) => JSON.stringify([message, at]));
}

/** Says which inputs the component waits for, if any, and reports the mistakes that no input can fix. */
function checkWaiting(entry: Scheduled, environment: RenderEnvironment): Problem[] {
  const { component } = entry.placement;
  const inputs = awaitedInputs(entry);
  const found: Problem[] = [];
  renderComponent(entry.placement, environment, found);
  const lasting = found.filter(({ code, at }) => {
    if (code === 'oam/invalid-property') return !inputs.some((awaited) => mayFill(awaited, at?.property));
    return [
      'oam/unknown-type',
      'oam/invalid-definition',
      'oam/duplicate-definition',
      'oam/unknown-property',
    ].includes(code);
  });
  if (inputs.length === 0) return lasting;
  const names = inputs.map(({ from }) => `"${from}"`).join(', ');
  const notice: Problem = {
    severity: 'warning',
    code: 'oam/waits-for-inputs',
    message: `Component "${component.name}" waits for ${names}, so its objects are known only during \`up\`.`,
    at: inputs[0]?.locate(),
  };
  return [...lasting, notice];
}

/** A `parameterKey` may have more steps in front of the property, as in `traits[0].properties.replicas`. */
function mayFill({ parameterKey = '' }: Input, property = ''): boolean {
  const target = parseFieldPath(parameterKey) ?? [];
  const path = parseFieldPath(property) ?? [];
  return isDeepStrictEqual(target.slice(target.length - path.length), path);
}

/** Fills the `after` of each object with the objects of the components that its own waits for. */
function linkPrerequisites(components: readonly RenderedComponent[]): void {
  const prerequisites = prerequisitesOf(components.map(({ placement }) => placement.component));
  const byName = groupBy(components, ({ placement }) => placement.component.name);
  const objectsOf = memoised((name: string) => byName.get(name)?.flatMap(({ objects }) => objects) ?? []);
  for (const { placement, objects } of components) {
    const after = prerequisites.get(placement.component.name)?.map(objectsOf) ?? [];
    if (after.length > 0) for (const object of objects) Object.assign(object, { after });
  }
}

function byCluster(
  components: readonly RenderedComponent[],
  policyObjects: readonly SourcedObject[],
): Map<string, SourcedObject[]> {
  const batches = [
    ...components.map(({ placement, objects }) => ({ cluster: placement.cluster, objects })),
    { cluster: LOCAL_CLUSTER, objects: policyObjects },
  ];
  const groups = groupBy(batches, ({ cluster }) => cluster);
  return new Map(
    Array.from(groups, ([cluster, group]) => [cluster, group.flatMap(({ objects }) => objects)]),
  );
}

/** A flat list cannot tell clusters apart, so an object that goes to several is listed once, for the first. */
function listOnce(clusters: Map<string, SourcedObject[]>, problems: Problem[]): SourcedObject[] {
  const scopes = new Scopes([...clusters.values()].flat().map(({ object }) => object));
  const listed = new Map<string, { sourced: SourcedObject; cluster: string }>();
  for (const [cluster, objects] of clusters) {
    problems.push(...duplicateObjects(objects, scopes));
    for (const sourced of objects) {
      const identity = identityOf(sourced.object, scopes);
      const first = listed.get(keyOf(identity));
      if (!first) listed.set(keyOf(identity), { sourced, cluster });
      else if (first.cluster !== cluster && !isDeepStrictEqual(first.sourced.object, sourced.object)) {
        problems.push({
          severity: 'warning',
          code: 'oam/differs-by-cluster',
          message: `${idOf(identity)} is listed as for cluster "${first.cluster}". It differs in "${cluster}".`,
          at: sourced.origin,
        });
      }
    }
  }
  return [...listed.values()].map(({ sourced }) => sourced);
}
