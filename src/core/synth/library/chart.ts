import { Construct, type IConstruct } from 'constructs';
import type { ApiObject } from './api-object.js';
import { rememberOrigin } from './internal/diagnostics.js';
import { renderObjects, withCheckedTree } from './internal/render.js';
import { CHART_MARK, chartOf, isApiObject, isChart } from './internal/tree.js';
import { Names } from './names.js';
import type { Untyped } from './untyped.js';

/** The controller appends 11 characters to name each Job. */
const CRON_JOB_NAME_LENGTH = 52;

export interface ChartProps {
  /** For the chart's objects that name none. */
  readonly namespace?: string;
  /** For all the chart's objects. */
  readonly labels?: { [name: string]: string };
  /**
   * Leaves the hash off generated names.
   * @default false
   */
  readonly disableResourceNameHashes?: boolean;
}

/** A set of objects that share defaults and, unless the app says otherwise, a file. */
export class Chart extends Construct {
  static isChart(value: Untyped): value is Chart {
    return isChart(value);
  }

  /** Tests only the mark, as cdk8s does, so that it holds across copies of the library. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return isChart(value);
  }

  /** The nearest chart at or above a construct. */
  static of(construct: IConstruct): Chart {
    return chartOf(construct);
  }

  readonly namespace?: string;
  readonly #labels: ChartProps['labels'];
  readonly #hashesNames: boolean;

  constructor(scope: Construct, id: string, props: ChartProps = {}) {
    super(scope, id);
    Object.defineProperty(this, CHART_MARK, { value: true });
    rememberOrigin(this, new.target);
    this.namespace = props.namespace;
    this.#labels = props.labels;
    this.#hashesNames = !props.disableResourceNameHashes;
  }

  /** A copy of the labels that the chart's objects get. */
  get labels(): { [name: string]: string } {
    return { ...this.#labels };
  }

  /** The objects that are the chart's direct children. */
  get apiObjects(): ApiObject[] {
    return this.node.children.filter(isApiObject);
  }

  /** Names an object that has no `metadata.name`. Override it for another scheme. */
  generateObjectName(apiObject: ApiObject): string {
    const maxLen = apiObject.kind === 'CronJob' ? CRON_JOB_NAME_LENGTH : undefined;
    return Names.toDnsLabel(apiObject, { maxLen, includeHash: this.#hashesNames });
  }

  /** Has these constructs written, and applied, before this chart. */
  addDependency(...dependencies: IConstruct[]): void {
    this.node.addDependency(...dependencies);
  }

  /** The chart's manifests, dependencies first. */
  toJson(): Untyped[] {
    return withCheckedTree(this.node.root, () => renderObjects(this));
  }
}
