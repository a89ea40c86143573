import { type Problem, throwIfErrors } from '../objects/errors.js';
import type { ImageBuild } from '../objects/image-build.js';
import type { KubeObject } from '../objects/object.js';
import { type Application, LOCAL_CLUSTER, type OamVersion, type Placement } from './application/model.js';
import { toV1alpha2 } from './application/v1alpha2.js';
import { toV1beta1 } from './application/write.js';
import type { Catalog } from './definitions/catalog.js';
import { furtherProblems, renderApplication, withoutRepeats } from './render/application.js';
import { type RenderEnvironment, renderComponent } from './render/component/render.js';
import { appContext, type Context } from './render/context.js';
import { LoadedObjects, type LoadObjects, loadedTypeOf } from './render/loaded-objects.js';
import { awaitedInputs, schedule } from './render/schedule.js';
import type { ClusterVersion, RenderedApplication, RenderedComponent } from './render/types.js';

/** What rendering takes from outside the Application. */
interface Surroundings {
  definitions: Catalog;
  loadObjects: LoadObjects;
  clusterVersion?: ClusterVersion;
}

/** An Application, with all that it takes to render it. */
export class OamApp {
  readonly definitions: Catalog;
  /** The part of a template's `context` that the whole app shares. */
  readonly context: Context;
  readonly #environment: RenderEnvironment;
  #rendered?: RenderedApplication;
  #localObjects?: KubeObject[];

  constructor(
    readonly application: Application,
    readonly builds: readonly ImageBuild[],
    { definitions, loadObjects, clusterVersion }: Surroundings,
  ) {
    this.definitions = definitions;
    this.context = appContext(application, clusterVersion);
    const loaded = new LoadedObjects(definitions, this.context, loadObjects);
    this.#environment = { application, catalog: definitions, context: this.context, loaded };
  }

  /** What a KubeVela controller takes: the Application, and for v1alpha2 its HealthScope. */
  manifests(version: OamVersion = 'v1beta1'): KubeObject[] {
    return version === 'v1beta1' ? [toV1beta1(this.application)] : toV1alpha2(this.application);
  }

  /** Leaves out the components that wait for inputs, and those that still need loading. */
  render(): RenderedApplication {
    this.#rendered ??= renderApplication(this.#environment);
    return this.#rendered;
  }

  /** Finds the other mistakes of an app that cannot be rendered because of `readingProblems`. */
  furtherProblems(readingProblems: readonly Problem[]): Problem[] {
    return furtherProblems(this.#environment, readingProblems);
  }

  /** Fill in the component's inputs first, with `fillComponentInputs`, and then `load` it. */
  renderComponent(placement: Placement): RenderedComponent {
    const problems: Problem[] = [];
    const rendered = renderComponent(placement, this.#environment, problems);
    throwIfErrors(withoutRepeats(problems));
    // A component is left unrendered only for an error.
    return rendered as RenderedComponent;
  }

  /** Whether the component gets its objects from a chart or a cluster, and has not got them yet. */
  needsLoading(placement: Placement): boolean {
    return this.#environment.loaded.isMissing(placement);
  }

  load(placement: Placement, { isInRun = false } = {}): Promise<void> {
    return this.#environment.loaded.load(placement, isInRun);
  }

  /** Those that can be loaded before the run. */
  placementsToLoad(): Placement[] {
    return this.#placementsWithoutInputs().filter((placement) => this.needsLoading(placement));
  }

  /** What the other components put in the local cluster. Their mistakes are for `render` to report. */
  localObjects(): KubeObject[] {
    this.#localObjects ??= this.#placementsWithoutInputs()
      .filter((placement) => placement.cluster === LOCAL_CLUSTER && !loadedTypeOf(placement))
      .flatMap((placement) => renderComponent(placement, this.#environment, [])?.objects ?? [])
      .map(({ object }) => object);
    return this.#localObjects;
  }

  #placementsWithoutInputs(): Placement[] {
    const scheduled = schedule(this.application, []);
    return scheduled.filter((entry) => awaitedInputs(entry).length === 0).map(({ placement }) => placement);
  }
}
