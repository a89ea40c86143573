import type { IConstruct } from 'constructs';
import type { DataMap } from '../../../objects/data.js';
import { ApiObject } from '../api-object.js';
import type { Chart } from '../chart.js';
import { dependencyOrder, type Order, statedOrder } from './order.js';
import { chartOf, isApiObject, isChart, validateTree } from './tree.js';

/** A manifest, with the object that made it, or the chart if an override of `toJson` did. */
export interface Rendered {
  /** An override of `toJson` may give nothing, to leave its object out. */
  manifest: DataMap | null | undefined;
  construct: ApiObject | Chart;
}

export interface RenderedChart {
  chart: Chart;
  objects: Rendered[];
}

const ordersInUse = new WeakMap<IConstruct, Order>();
const everRendered = new WeakSet<IConstruct>();
const constructsByManifest = new WeakMap<object, ApiObject>();

/** Validates and orders a tree once, however many of its charts `work` renders. */
export function withCheckedTree<T>(root: IConstruct, work: (order: Order) => T): T {
  const known = ordersInUse.get(root);
  if (known) return work(known);
  validateTree(root);
  const order = dependencyOrder(root);
  everRendered.add(root);
  ordersInUse.set(root, order);
  try {
    return work(order);
  } finally {
    ordersInUse.delete(root);
  }
}

/** In cdk8s, implied dependencies count only once something has been rendered. An app's output can show that. */
export function chartsInOrder(root: IConstruct): Chart[] {
  if (!everRendered.has(root)) return statedOrder(root).filter(isChart);
  return (ordersInUse.get(root) ?? dependencyOrder(root)).constructs.filter(isChart);
}

export function renderObjects(chart: Chart): DataMap[] {
  const objects = dependencyOrder(chart).constructs.filter(isApiObject);
  return objects
    .filter((object) => chartOf(object) === chart)
    .map((object) => {
      const manifest = ApiObject.manifestOf(object);
      if (manifest) constructsByManifest.set(manifest, object);
      return manifest;
    });
}

export function withConstructs(chart: Chart, manifests: readonly Rendered['manifest'][]): RenderedChart {
  return {
    chart,
    objects: manifests.map((manifest) => ({
      manifest,
      construct: (manifest && constructsByManifest.get(manifest)) || chart,
    })),
  };
}
