import type { DataMap } from '../../objects/data.js';
import type { Problem } from '../../objects/errors.js';
import type { SourcedObject } from '../../objects/object.js';
import { startAssembly } from './assemble.js';
import type { Setting } from './component.js';
import { finish } from './finish.js';
import type { RenderedComponent } from './types.js';

/** The objects of the user's own policy types. The built-in ones steer placement and delivery instead. */
export function renderPolicies(
  { application, catalog, context: shared }: Setting,
  components: readonly RenderedComponent[],
  problems: Problem[],
): SourcedObject[] {
  const custom = application.policies.filter(({ type }) => !catalog.isBuiltIn('policy', type));
  return custom.flatMap((policy) => {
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
