import type { Problem } from '../../objects/errors.js';
import type { Application, Placement } from '../application/model.js';
import type { Catalog } from '../definitions/catalog.js';
import { assembleComponent } from './assemble.js';
import { type Context, componentContext } from './context.js';
import { finish } from './finish.js';
import { healthCheckOf } from './health-check.js';
import type { RenderedComponent } from './types.js';

/** What all the components of one rendering share. */
export interface Setting {
  application: Application;
  catalog: Catalog;
  context: Context;
}

/** Undefined if it has errors. They and its warnings are added to `problems`. */
export function renderComponent(
  placement: Placement,
  setting: Setting,
  problems: Problem[],
): RenderedComponent | undefined {
  const { application, catalog } = setting;
  const context = componentContext(setting.context, placement);
  const own: Problem[] = [];
  const assembly = assembleComponent(placement.component, { catalog, context, problems: own });
  const objects =
    assembly && finish(assembly, { application, context, forcedNamespace: placement.namespace }, own);
  const health = objects
    ? assembly.authors.flatMap((author) => healthCheckOf(author, objects, context, own) ?? [])
    : [];
  problems.push(...own);
  return objects && { placement, objects: [...objects.values()], health };
}
