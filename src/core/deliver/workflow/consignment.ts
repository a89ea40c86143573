import { fillComponentInputs, type OutputValues } from '../../oam/application/inputs.js';
import type { Input, Placement } from '../../oam/application/model.js';
import { type RenderedComponent, type RenderedObject, STAGES } from '../../oam/render/types.js';
import { UserError } from '../../objects/errors.js';
import { HOME_CLUSTER } from '../address.js';
import type { Setting, Shipment } from './action.js';
import { type Guess, guessFrom } from './guess.js';

/** One component on its way to one place. */
export interface Consignment {
  readonly placement: Placement;
  /** Its shipments, unless it cannot be rendered until its inputs have values. */
  readonly foreseen?: readonly StagedShipment[];
  /** Present if `foreseen` is not. */
  readonly guess?: Guess;
  /** One shipment for each trait stage that has objects, in order. */
  shipments(outputs: OutputValues): readonly StagedShipment[];
}

export interface StagedShipment extends Shipment {
  /** What each of `objects` was made from. */
  readonly rendered: readonly RenderedObject[];
}

export function consignmentOf(
  placement: Placement,
  stepInputs: readonly Input[],
  setting: Setting,
): Consignment {
  const { oamApp } = setting;
  const inputs = [...placement.component.inputs, ...stepInputs];
  if (inputs.some(({ parameterKey }) => parameterKey)) {
    return {
      placement,
      guess: guessAt(placement, setting),
      shipments(outputs) {
        const component = fillComponentInputs(placement.component, outputs, inputs);
        return byStage(oamApp.renderComponent({ ...placement, component }), setting);
      },
    };
  }
  const loaded = setting.rendered
    .get(placement.component)
    ?.find((rendered) => isSame(rendered.placement, placement));
  const foreseen = byStage(loaded ?? oamApp.renderComponent(placement), setting);
  return { placement, foreseen, shipments: () => foreseen };
}

function guessAt(placement: Placement, { oamApp }: Setting): Guess {
  try {
    return guessFrom(oamApp.renderComponent(placement).objects.map(({ object }) => object));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { component: placement.component.name };
  }
}

function isSame(a: Placement, b: Placement): boolean {
  return (['cluster', 'namespace', 'replicaKey'] as const).every((key) => a[key] === b[key]);
}

function byStage({ placement, objects, health }: RenderedComponent, setting: Setting): StagedShipment[] {
  const clusterOf = (object?: RenderedObject): string =>
    object?.controlPlaneOnly ? HOME_CLUSTER : setting.fleet.resolve(placement.cluster);
  const stages = STAGES.map((stage) => objects.filter((object) => object.stage === stage));
  return stages
    .filter((rendered) => rendered.length > 0)
    .map((rendered) => ({
      rendered,
      objects: rendered.map((source) => {
        return { source, cluster: clusterOf(source), handling: setting.policies.handlingOf(source.object) };
      }),
      checks: health.flatMap((check) => {
        const subject = rendered.find(({ trait }) => trait === check.trait);
        return subject ? [{ ...check, cluster: clusterOf(subject) }] : [];
      }),
    }));
}
