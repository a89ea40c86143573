import { type Problem, throwIfErrors } from '../objects/errors.js';
import type { KubeObject } from '../objects/object.js';
import type { Application, ImageBuild, OamVersion, Placement } from './application/model.js';
import { toV1alpha2 } from './application/v1alpha2.js';
import { toV1beta1 } from './application/write.js';
import type { Catalog } from './definitions/catalog.js';
import { furtherProblems, renderApplication, withoutRepeats } from './render/application.js';
import { type RenderEnvironment, renderComponent } from './render/component/render.js';
import { appContext } from './render/context.js';
import type { ClusterVersion, RenderedApplication, RenderedComponent } from './render/types.js';

/** An Application, with all that it takes to render it. */
export class OamApp {
  readonly #environment: RenderEnvironment;
  #rendered?: RenderedApplication;

  constructor(
    readonly application: Application,
    readonly builds: readonly ImageBuild[],
    readonly definitions: Catalog,
    clusterVersion?: ClusterVersion,
  ) {
    this.#environment = {
      application,
      catalog: definitions,
      context: appContext(application, clusterVersion),
    };
  }

  /** What a KubeVela controller takes: the Application, and for v1alpha2 its HealthScope. */
  manifests(version: OamVersion = 'v1beta1'): KubeObject[] {
    return version === 'v1beta1' ? [toV1beta1(this.application)] : toV1alpha2(this.application);
  }

  render(): RenderedApplication {
    this.#rendered ??= renderApplication(this.#environment);
    return this.#rendered;
  }

  /** Finds the other mistakes of an app that cannot be rendered because of `readingProblems`. */
  furtherProblems(readingProblems: readonly Problem[]): Problem[] {
    return furtherProblems(this.#environment, readingProblems);
  }

  /** Fill in the component's inputs first, with `fillComponentInputs`. */
  renderComponent(placement: Placement): RenderedComponent {
    const problems: Problem[] = [];
    const rendered = renderComponent(placement, this.#environment, problems);
    throwIfErrors(withoutRepeats(problems));
    // A component is left unrendered only for an error.
    return rendered as RenderedComponent;
  }
}
