import type { OamApp } from '../../oam/app.js';
import { Field } from '../../oam/application/field.js';
import { withoutRepeats } from '../../oam/render/application.js';
import type { LoadRequest } from '../../oam/render/loaded-objects.js';
import { uniqueBy } from '../../objects/collections.js';
import { append } from '../../objects/data.js';
import { type Problem, throwIfErrors, UserError } from '../../objects/errors.js';
import type { KubeObject } from '../../objects/object.js';
import type { Unseen } from '../../objects/unseen.js';
import type { SourceOptions } from '../types.js';
import { NotAvailable, unseenOf, unseenProblem } from '../unseen.js';
import { KnownOnlyInRun, type Loader } from './loader.js';

/** The objects of a `helmchart` or `ref-objects` component. */
export async function loadObjects(request: LoadRequest, loader: Loader): Promise<KubeObject[]> {
  const { type, placement, parameter } = request;
  const problems: Problem[] = [];
  const properties = new Field(parameter, placement.component.locateProperty, problems, ['properties']);
  const objects =
    type === 'helmchart'
      ? await (await import('./helmchart.js')).loadChartObjects(properties, request, loader)
      : await (await import('./ref-objects.js')).loadReferredObjects(properties, request, loader);
  throwIfErrors(problems);
  return objects;
}

/**
 * Loads every such component of an app, and gives those that could not be seen. One that `up` can still load
 * during its run is only a warning, whatever the purpose.
 */
export async function loadComponents(
  app: OamApp,
  { purpose = 'inspect' }: SourceOptions,
  problems: Problem[],
): Promise<Unseen[]> {
  const unseen: Unseen[] = [];
  const found: Problem[] = [];
  // One at a time, so that the same component brings a shared namespace in every run.
  for (const placement of app.placementsToLoad()) {
    try {
      await app.load(placement);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const at = error.at ?? placement.component.locate();
      const isUnseen = error instanceof KnownOnlyInRun || error instanceof NotAvailable;
      const part = unseenOf({ what: `Component "${placement.component.name}"`, at }, error);
      if (error instanceof KnownOnlyInRun && purpose !== 'inspect')
        found.push(unseenProblem(part, 'warning'));
      else if (isUnseen) unseen.push(part);
      else
        append(
          found,
          error.problems.map((problem) => ({ ...problem, at: problem.at ?? at })),
        );
    }
  }
  append(problems, withoutRepeats(found));
  return uniqueBy(unseen, ({ message }) => message);
}
