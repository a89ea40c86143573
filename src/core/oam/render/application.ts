import { isDeepStrictEqual } from 'node:util';
import { uniqueBy } from '../../objects/collections.js';
import { type Problem, throwIfErrors } from '../../objects/errors.js';
import { identityOf, idOf, keyOf } from '../../objects/identity.js';
import type { SourcedObject } from '../../objects/object.js';
import { Scopes } from '../../objects/scope.js';
import { prerequisitesOf } from '../application/dependencies.js';
import { LOCAL_CLUSTER } from '../application/model.js';
import { isAboutProperty } from '../properties/wording.js';
import { duplicateObjects } from './collisions.js';
import { renderComponent, type Setting } from './component.js';
import { renderPolicies } from './policies.js';
import { awaitedInputs, type Scheduled, schedule } from './schedule.js';
import type { RenderedApplication, RenderedComponent } from './types.js';

/** Throws the errors of all components at once. */
export function renderApplication(setting: Setting): RenderedApplication {
  const problems: Problem[] = [];
  const components = renderScheduled(schedule(setting.application, problems), setting, problems);
  const policyObjects = renderPolicies(setting, components, problems);

  linkPrerequisites(components);
  const objects = listOnce(byCluster(components, policyObjects), problems);
  const distinct = withoutRepeats(problems);
  throwIfErrors(distinct);
  return { components, policyObjects, objects, warnings: distinct };
}

/**
 * For an Application that was read with `readingProblems`: the mistakes in its types and properties, without
 * those that only follow from a part that could not be read.
 */
export function furtherProblems(setting: Setting, readingProblems: readonly Problem[]): Problem[] {
  const malformed = readingProblems.filter(({ code }) => code === 'oam/invalid');
  const incomplete = new Set(malformed.map(({ at }) => at?.component));
  const found: Problem[] = [];
  renderScheduled(schedule(setting.application, []), setting, found);
  return withoutRepeats(found).filter((problem) => {
    if (problem.code === 'oam/unknown-type') return true;
    if (problem.code === 'oam/missing-property') return !incomplete.has(problem.at?.component);
    return isAboutProperty(problem);
  });
}

function renderScheduled(
  scheduled: readonly Scheduled[],
  setting: Setting,
  problems: Problem[],
): RenderedComponent[] {
  const waiting = scheduled.filter((entry) => awaitedInputs(entry).length > 0);
  const ready = scheduled.filter((entry) => awaitedInputs(entry).length === 0);
  const components = ready.flatMap(({ placement }) => renderComponent(placement, setting, problems) ?? []);
  problems.push(...waiting.flatMap((entry) => checkWaiting(entry, setting)));
  return components;
}

/** One mistake shows once for each use of the property, and for each place that its component goes to. */
export function withoutRepeats(problems: readonly Problem[]): Problem[] {
  return uniqueBy(problems, ({ message, at }) => JSON.stringify([message, at]));
}

/** Says what it waits for, and reports those mistakes that no input can cure. */
function checkWaiting(entry: Scheduled, setting: Setting): Problem[] {
  const { component } = entry.placement;
  const inputs = awaitedInputs(entry);
  const found: Problem[] = [];
  renderComponent(entry.placement, setting, found);
  const isFilledLater = (property = ''): boolean =>
    inputs.some((input) => input.parameterKey?.endsWith(property));
  const lasting = found.filter(({ code, at }) => {
    if (code === 'oam/invalid-property') return !isFilledLater(at?.property);
    return ['oam/unknown-type', 'oam/invalid-definition', 'oam/unknown-property'].includes(code);
  });
  const names = inputs.map(({ from }) => `"${from}"`).join(', ');
  const notice: Problem = {
    severity: 'warning',
    code: 'oam/waits-for-inputs',
    message: `Component "${component.name}" waits for ${names}, so its objects are known only during \`up\`.`,
    at: inputs[0]?.locate(),
  };
  return [...lasting, notice];
}

/** Fills the `after` of each object with the objects of the components that its own waits for. */
function linkPrerequisites(components: readonly RenderedComponent[]): void {
  const prerequisites = prerequisitesOf(components.map(({ placement }) => placement.component));
  const groups = new Map<string, SourcedObject[]>();
  for (const { placement, objects } of components) {
    groups.set(placement.component.name, [...(groups.get(placement.component.name) ?? []), ...objects]);
  }
  for (const { placement, objects } of components) {
    const after = (prerequisites.get(placement.component.name) ?? []).map((name) => groups.get(name) ?? []);
    if (after.length > 0) for (const object of objects) Object.assign(object, { after });
  }
}

function byCluster(
  components: readonly RenderedComponent[],
  policyObjects: readonly SourcedObject[],
): Map<string, SourcedObject[]> {
  const clusters = new Map<string, SourcedObject[]>();
  function add(cluster: string, objects: readonly SourcedObject[]): void {
    const list = clusters.get(cluster) ?? [];
    clusters.set(cluster, list);
    list.push(...objects);
  }
  for (const { placement, objects } of components) add(placement.cluster, objects);
  add(LOCAL_CLUSTER, policyObjects);
  return clusters;
}

/** A list of objects has no clusters, so an id that goes to several is listed for the first. */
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
