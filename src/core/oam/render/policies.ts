import { groupBy } from '../../objects/collections.js';
import type { DataMap } from '../../objects/data.js';
import type { Problem } from '../../objects/errors.js';
import type { SourcedObject } from '../../objects/object.js';
import { startAssembly } from './component/assemble.js';
import { finish } from './component/finish.js';
import type { RenderEnvironment } from './component/render.js';
import { NO_TRAIT, type RenderedComponent } from './types.js';

/** The objects of the user's own policy types. The built-in ones steer placement and delivery instead. */
export function renderPolicies(
  { application, catalog, context: shared }: RenderEnvironment,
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
    return [...new Set(objects?.values())];
  });
}

function artifactsOf(components: readonly RenderedComponent[]): DataMap {
  const artifacts = components.map(({ placement, objects }) => {
    const outputs = objects.filter(({ outputKey }) => outputKey !== undefined);
    const byTrait = groupBy(outputs, ({ trait = NO_TRAIT }) => trait);
    const traits = Array.from(byTrait, ([trait, own]) => {
      return [trait, Object.fromEntries(own.map(({ outputKey, object }) => [outputKey, object]))];
    });
    const workload = objects.find(({ outputKey }) => outputKey === undefined)?.object ?? {};
    return [placement.component.name, { workload, traits: Object.fromEntries(traits) }];
  });
  return Object.fromEntries(artifacts);
}
