import type { HealthCheck } from '../../health/definition-check.js';
import type { Problem } from '../../objects/errors.js';
import type { SourcedObject } from '../../objects/object.js';
import type { Placement } from '../application/model.js';

export const STAGES = ['PreDispatch', 'DefaultDispatch', 'PostDispatch'] as const;

/** Within a component, each stage is applied once the one before is healthy. */
type Stage = (typeof STAGES)[number];

/** What KubeVela gives as the trait of an object in a component's own `outputs`. */
export const NO_TRAIT = 'AuxiliaryWorkload';

export interface ClusterVersion {
  major: string;
  minor: number;
  gitVersion: string;
  platform: string;
}

export interface RenderedObject extends SourcedObject {
  /** Its key under `outputs`. Absent for the workload. */
  readonly outputKey?: string;
  /** The type of the trait that made it. */
  readonly trait?: string;
  readonly stage: Stage;
  /** It belongs in the local cluster, wherever its component is placed. */
  readonly controlPlaneOnly: boolean;
}

export interface RenderedComponent {
  readonly placement: Placement;
  /** The workload, unless a trait manages it; the component's other objects; then those of its traits. */
  readonly objects: readonly RenderedObject[];
  /** One for the component and for each trait, where its definition has a `status`. */
  readonly health: readonly HealthCheck[];
}

/** All that an Application renders to before anything is applied. */
export interface RenderedApplication {
  /** Without those that cannot be rendered until their inputs have values. */
  readonly components: readonly RenderedComponent[];
  /** What the policies that have a PolicyDefinition render. */
  readonly policyObjects: readonly SourcedObject[];
  /** The objects of `components` with their `after` groups, then `policyObjects`. Clusters are not told apart. */
  readonly objects: readonly SourcedObject[];
  readonly warnings: readonly Problem[];
}
