import { append } from '../../../objects/data.js';
import type { Problem } from '../../../objects/errors.js';
import type { Application, Placement } from '../../application/model.js';
import type { Catalog } from '../../definitions/catalog.js';
import { type Context, componentContext } from '../context.js';
import type { LoadedObjects } from '../loaded-objects.js';
import type { RenderedComponent } from '../types.js';
import { assembleComponent } from './assemble.js';
import { finish } from './finish.js';
import { healthCheckOf } from './health-check.js';

/** What all the components of one rendering share. */
export interface RenderEnvironment {
  application: Application;
  catalog: Catalog;
  context: Context;
  loaded: LoadedObjects;
}

/** Undefined if it has errors. They and its warnings are added to `problems`. */
export function renderComponent(
  placement: Placement,
  environment: RenderEnvironment,
  problems: Problem[],
): RenderedComponent | undefined {
  const { application, catalog, loaded } = environment;
  const context = { ...componentContext(environment.context, placement), objects: loaded.get(placement) };
  const own: Problem[] = [];
  const assembly = assembleComponent(placement.component, { catalog, context, problems: own });
  const target = { application, context, forcedNamespace: placement.namespace };
  const objects = assembly && finish(assembly, target, own);
  append(problems, own);
  if (!objects) return undefined;
  const health = assembly.instances.flatMap(
    (instance) => healthCheckOf(instance, objects, context, problems) ?? [],
  );
  return { placement, objects: [...new Set(objects.values())], health };
}
