import type { IConstruct } from 'constructs';
import type { ApiObject } from '../api-object.js';
import type { Chart } from '../chart.js';

/** The marks that cdk8s uses, so that either library knows the other's constructs. */
export const API_OBJECT_MARK = Symbol.for('cdk8s.ApiObject');
export const CHART_MARK = Symbol.for('cdk8s.Chart');

export function isApiObject(value: unknown): value is ApiObject {
  return typeof value === 'object' && value !== null && API_OBJECT_MARK in value;
}

export function isChart(value: unknown): value is Chart {
  return typeof value === 'object' && value !== null && CHART_MARK in value;
}

export function chartOf(construct: IConstruct): Chart {
  for (let scope: IConstruct | undefined = construct; scope; scope = scope.node.scope) {
    if (isChart(scope)) return scope;
  }
  throw new Error(
    `cannot find a parent chart (directly or indirectly) of '${construct.node.path}'. Create it inside a Chart.`,
  );
}

/** The objects at or under a construct, in tree order, without those of charts nested deeper. */
export function objectsUnder(construct: IConstruct, found: ApiObject[] = []): ApiObject[] {
  if (isApiObject(construct)) found.push(construct);
  for (const child of construct.node.children) {
    if (!isChart(child)) objectsUnder(child, found);
  }
  return found;
}

/** The constructs from an object's chart down to the object: those whose dependencies it takes on. */
export function lineageInChart(object: ApiObject): IConstruct[] {
  const scopes = object.node.scopes;
  return scopes.slice(scopes.findLastIndex(isChart));
}

/** The order in which cdk8s starts its walks. It keys constructs by path, which puts a path such as `12` first. */
export function inWalkOrder(constructs: readonly IConstruct[]): IConstruct[] {
  return [...constructs.filter(isIndex), ...constructs.filter((construct) => !isIndex(construct))];
}

function isIndex({ node }: IConstruct): boolean {
  return node.path === node.id && /^(0|[1-9]\d{0,8})$/.test(node.path);
}

export function validateTree(root: IConstruct): void {
  const failures = root.node.findAll().flatMap(({ node }) => {
    return node.validate().map((message) => `\n  [${node.path}] ${message}`);
  });
  if (failures.length > 0) {
    throw new Error(`Validation failed with the following errors:${failures.join('')}`);
  }
}
