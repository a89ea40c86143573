import type { DataMap } from '../../objects/data.js';
import type { Problem } from '../../objects/errors.js';
import type { SourcedObject } from '../../objects/object.js';
import { didYouMean } from '../../objects/suggest.js';
import type { Policy } from '../application/model.js';
import { startAssembly } from './assemble.js';
import { finish, type Setting } from './component.js';
import type { RenderedComponent } from './types.js';

/** These steer placement and delivery, and render nothing. */
export const BUILT_IN_POLICIES: readonly string[] = [
  'topology',
  'override',
  'replication',
  'garbage-collect',
  'apply-once',
  'shared-resource',
  'take-over',
  'read-only',
  'resource-update',
];

/** The objects of the policies that have a PolicyDefinition. */
export function renderPolicies(
  { application, catalog, context: shared }: Setting,
  components: readonly RenderedComponent[],
  problems: Problem[],
): SourcedObject[] {
  const custom = application.policies.filter(({ type }) => !BUILT_IN_POLICIES.includes(type));
  return custom.flatMap((policy) => {
    if (!catalog.find('policy', policy.type)) {
      problems.push(unknownPolicy(policy, catalog.names('policy')));
      return [];
    }
    const context = { ...shared, name: policy.name, artifacts: artifactsOf(components) };
    const own: Problem[] = [];
    const assembly = startAssembly('policy', policy, { catalog, context, problems: own });
    const objects = assembly && finish(assembly, { application, context }, own);
    problems.push(...own);
    return [...(objects?.values() ?? [])];
  });
}

function artifactsOf(components: readonly RenderedComponent[]): DataMap {
  const artifacts = components.map(({ placement, objects }) => {
    const traits = new Map<string, DataMap>();
    for (const { object, outputKey, trait = 'AuxiliaryWorkload' } of objects) {
      if (outputKey !== undefined) traits.set(trait, { ...traits.get(trait), [outputKey]: object });
    }
    const workload = objects.find(({ outputKey }) => outputKey === undefined)?.object ?? {};
    return [placement.component.name, { workload, traits: Object.fromEntries(traits) }];
  });
  return Object.fromEntries(artifacts);
}

function unknownPolicy({ type, locate }: Policy, defined: readonly string[]): Problem {
  return {
    severity: 'error',
    code: 'oam/unknown-type',
    message: `There is no policy type "${type}".`,
    at: locate(['type']),
    next:
      didYouMean(type, [...BUILT_IN_POLICIES, ...defined]) ??
      'Remove it, or add its type with --definitions.',
  };
}
