import { type DataMap, isMap } from '../../objects/data.js';
import { type Problem, throwIfErrors } from '../../objects/errors.js';
import { stringifyJson } from '../../objects/json.js';
import type { KubeObject } from '../../objects/object.js';
import { LOCAL_CLUSTER, type Placement } from '../application/model.js';
import type { Catalog } from '../definitions/catalog.js';
import { parseType } from '../definitions/versions.js';
import { checkProperties } from './component/template.js';
import { type Context, componentContext } from './context.js';

/** The component types whose objects come from outside their template: from a chart, or from a cluster. */
const LOADED_TYPES = ['helmchart', 'ref-objects'] as const;

export interface LoadRequest {
  readonly type: (typeof LOADED_TYPES)[number];
  readonly placement: Placement;
  /** The component's properties, checked and with their defaults. */
  readonly parameter: DataMap;
  /** The earlier steps of the workflow have run, so the cluster has what they apply. */
  readonly isInRun: boolean;
}

/** Rendering reads no cluster and runs no program, so whoever makes the app supplies this. */
export type LoadObjects = (request: LoadRequest) => Promise<KubeObject[]>;

/** The objects that have been loaded for such components. Their templates get them as `context.objects`. */
export class LoadedObjects {
  readonly #objects = new Map<string, KubeObject[]>();

  constructor(
    private readonly catalog: Catalog,
    private readonly context: Context,
    private readonly loadObjects: LoadObjects,
  ) {}

  get(placement: Placement): KubeObject[] | undefined {
    return loadedTypeOf(placement) && this.#objects.get(keyOf(placement));
  }

  isMissing(placement: Placement): boolean {
    return loadedTypeOf(placement) !== undefined && !this.get(placement);
  }

  /** Does nothing for a component of another type, or for one that is loaded already. */
  async load(placement: Placement, isInRun: boolean): Promise<void> {
    const type = loadedTypeOf(placement);
    if (!type || this.get(placement)) return;
    const parameter = this.#parameterOf(placement);
    this.#objects.set(keyOf(placement), await this.loadObjects({ type, placement, parameter, isInRun }));
  }

  #parameterOf(placement: Placement): DataMap {
    const { catalog } = this;
    const usage = placement.component;
    const problems: Problem[] = [];
    const definition = catalog.resolve('component', usage, problems);
    const context = { ...componentContext(this.context, placement), objects: [] };
    const checked = definition && checkProperties({ definition, usage, context, catalog }, problems);
    const exported = checked?.value.get('parameter')?.export();
    if (checked && exported?.ok === false) problems.push(...checked.explain(exported.faults));
    throwIfErrors(problems);
    return exported?.ok && isMap(exported.data) ? exported.data : {};
  }
}

export function loadedTypeOf({ component }: Placement): LoadRequest['type'] | undefined {
  const { name } = parseType(component.type);
  return LOADED_TYPES.find((type) => type === name);
}

/** All clusters but the local one get the same objects, since a label selector does not tell their names yet. */
function keyOf({ component: { name, type, properties }, cluster, namespace }: Placement): string {
  return stringifyJson([name, type, properties, namespace, cluster === LOCAL_CLUSTER]);
}
