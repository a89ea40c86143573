import { type Problem, throwIfErrors } from '../objects/errors.js';
import type { KubeObject } from '../objects/object.js';
import type { Application, ImageBuild, OamVersion, Placement } from './application/model.js';
import { toV1alpha2, toV1beta1 } from './application/write.js';
import type { Catalog } from './definitions/catalog.js';
import { renderApplication, withoutRepeats } from './render/application.js';
import { renderComponent, type Setting } from './render/component.js';
import { appContext } from './render/context.js';
import { BUILT_IN_POLICIES } from './render/policies.js';
import type {
  ClusterVersion,
  RenderedApplication,
  RenderedComponent,
  RenderOptions,
} from './render/types.js';

/** What a command that has a cluster can add. Each is called only when there is an app to render. */
export interface OamClusterOptions {
  /** The Component-, Trait- and PolicyDefinitions in one namespace. */
  installedDefinitions?: (namespace: string) => Promise<KubeObject[]>;
  clusterVersion?: () => Promise<ClusterVersion>;
}

/** An Application, with all that it takes to render it. */
export class OamApp {
  readonly #defaults: RenderOptions;
  readonly #setting: Setting;
  #rendered?: RenderedApplication;

  constructor(
    readonly application: Application,
    readonly builds: readonly ImageBuild[],
    readonly definitions: Catalog,
    defaults: RenderOptions = {},
  ) {
    this.#defaults = defaults;
    this.#setting = { application, catalog: definitions, context: appContext(application, defaults) };
  }

  /** What a KubeVela controller takes: the Application, and for v1alpha2 its HealthScope. */
  manifests(version: OamVersion = 'v1beta1'): KubeObject[] {
    return version === 'v1beta1' ? [toV1beta1(this.application)] : toV1alpha2(this.application);
  }

  render(options?: RenderOptions): RenderedApplication {
    if (options) return renderApplication(this.#settingFor(options));
    this.#rendered ??= renderApplication(this.#setting);
    return this.#rendered;
  }

  /** Fill in the component's inputs first, with `fillComponentInputs`. */
  renderComponent(placement: Placement, options?: RenderOptions): RenderedComponent {
    const problems: Problem[] = [];
    const rendered = renderComponent(
      placement,
      options ? this.#settingFor(options) : this.#setting,
      problems,
    );
    throwIfErrors(withoutRepeats(problems));
    // A component is left unrendered only for an error.
    return rendered as RenderedComponent;
  }

  isKnownPolicy(type: string): boolean {
    return BUILT_IN_POLICIES.includes(type) || this.definitions.find('policy', type) !== undefined;
  }

  #settingFor(options: RenderOptions): Setting {
    return { ...this.#setting, context: appContext(this.application, { ...this.#defaults, ...options }) };
  }
}
