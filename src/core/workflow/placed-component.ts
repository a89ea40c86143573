import { fillComponentInputs, type OutputValues } from '../oam/application/inputs.js';
import type { Input, Placement } from '../oam/application/model.js';
import { type RenderedComponent, type RenderedObject, STAGES } from '../oam/render/types.js';
import { UserError } from '../objects/errors.js';
import type { KubeObject } from '../objects/object.js';
import { HOME_CLUSTER } from '../objects/resource.js';
import type { WorkflowContext } from './action.js';
import { type LateResources, lateResourcesLike } from './late-resources.js';
import type { Batch } from './run.js';

/** One component on its way to one place. */
export interface PlacedComponent {
  readonly placement: Placement;
  /** Its batches, unless it can be rendered only during the run. */
  readonly knownBatches?: readonly StageBatch[];
  /** Present if `knownBatches` is not. */
  readonly lateResources?: LateResources;
  /** One batch for each trait stage that has objects, in order. */
  batches(outputs: OutputValues): Promise<readonly StageBatch[]>;
}

export interface StageBatch extends Batch {
  /** What each of `resources` was made from. */
  readonly rendered: readonly RenderedObject[];
}

/** What the step that applies a component does to it. */
interface StepAdditions {
  stepInputs?: readonly Input[];
  revise?(rendered: RenderedObject): KubeObject;
}

export function placeComponent(
  placement: Placement,
  context: WorkflowContext,
  { stepInputs = [], revise }: StepAdditions,
): PlacedComponent {
  const { oamApp } = context;
  function batchesOf(rendered: RenderedComponent): StageBatch[] {
    if (!revise) return byStage(rendered, context);
    const objects = rendered.objects.map((each) => ({ ...each, object: revise(each) }));
    return byStage({ ...rendered, objects }, context);
  }
  const inputs = [...placement.component.inputs, ...stepInputs];
  if (inputs.some(({ parameterKey }) => parameterKey) || oamApp.needsLoading(placement)) {
    return {
      placement,
      lateResources: lateResourcesOf(placement, context),
      async batches(outputs) {
        const component = fillComponentInputs(placement.component, outputs, inputs);
        const filled = { ...placement, component };
        await oamApp.load(filled, { isInRun: true });
        return batchesOf(oamApp.renderComponent(filled));
      },
    };
  }
  const earlier = context.rendered
    .get(placement.component)
    ?.find((rendered) => isSame(rendered.placement, placement));
  const knownBatches = batchesOf(earlier ?? oamApp.renderComponent(placement));
  return { placement, knownBatches, batches: async () => knownBatches };
}

function lateResourcesOf(placement: Placement, { oamApp }: WorkflowContext): LateResources {
  if (oamApp.needsLoading(placement)) return { component: placement.component.name };
  try {
    return lateResourcesLike(oamApp.renderComponent(placement).objects.map(({ object }) => object));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { component: placement.component.name };
  }
}

function isSame(a: Placement, b: Placement): boolean {
  return (['cluster', 'namespace', 'replicaKey'] as const).every((key) => a[key] === b[key]);
}

function byStage({ placement, objects, health }: RenderedComponent, context: WorkflowContext): StageBatch[] {
  const clusterOf = (object?: RenderedObject): string =>
    object?.controlPlaneOnly ? HOME_CLUSTER : context.clusters.resolve(placement.cluster);
  const stages = STAGES.map((stage) => objects.filter((object) => object.stage === stage));
  return stages
    .filter((rendered) => rendered.length > 0)
    .map((rendered) => ({
      rendered,
      resources: rendered.map((source) => {
        return { source, cluster: clusterOf(source), policy: context.policies.policyOf(source.object) };
      }),
      healthChecks: health.flatMap((check) => {
        const subject = rendered.find(({ trait }) => trait === check.trait);
        return subject ? [{ ...check, cluster: clusterOf(subject) }] : [];
      }),
    }));
}
