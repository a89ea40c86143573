import { Construct, type IConstruct } from 'constructs';
import { type DataMap, setOwn } from '../../objects/data.js';
import { messageOf } from '../../objects/errors.js';
import type { Chart } from './chart.js';
import { ConstructError, rememberOrigin } from './internal/diagnostics.js';
import { warnOfDroppedFields } from './internal/dropped-fields.js';
import { applyOperations } from './internal/patches.js';
import { clean } from './internal/plain-data.js';
import { API_OBJECT_MARK, chartOf, isApiObject } from './internal/tree.js';
import { JsonPatch, operationOf } from './json-patch.js';
import { type ApiObjectMetadata, ApiObjectMetadataDefinition } from './metadata.js';
import { resolve } from './resolve.js';
import type { Untyped } from './untyped.js';

export interface GroupVersionKind {
  readonly apiVersion: string;
  readonly kind: string;
}

export interface ApiObjectProps {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata?: ApiObjectMetadata;
  readonly [field: string]: Untyped;
}

const LEADING_FIELDS = ['apiVersion', 'kind', 'metadata'];

/** A Kubernetes object of any kind. */
export class ApiObject extends Construct {
  static isApiObject(value: Untyped): value is ApiObject {
    return isApiObject(value);
  }

  /** Tests only the mark, as cdk8s does, so that it holds across copies of the library. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return isApiObject(value);
  }

  /** The object that a construct wraps: the construct itself, or its default child's object. */
  static of(construct: IConstruct): ApiObject {
    if (isApiObject(construct)) return construct;
    const child = construct.node.defaultChild;
    if (child) return ApiObject.of(child);
    throw new Error(
      `cannot find a (direct or indirect) child of type ApiObject for construct ${construct.node.path}`,
    );
  }

  /** `metadata.name`, or the name that the chart generated. */
  readonly name: string;
  readonly apiVersion: string;
  /** `core` for the API version `v1`. */
  readonly apiGroup: string;
  readonly kind: string;
  readonly chart: Chart;
  readonly metadata: ApiObjectMetadataDefinition;
  private readonly props: ApiObjectProps;
  readonly #patches: JsonPatch[] = [];
  readonly #finalPatches: JsonPatch[] = [];
  /** What this class last rendered, before a subclass rebuilt it. */
  #given: unknown;

  constructor(scope: Construct, id: string, props: ApiObjectProps) {
    super(scope, id);
    Object.defineProperty(this, API_OBJECT_MARK, { value: true });
    rememberOrigin(this, new.target);
    this.props = props;
    this.chart = chartOf(this);
    this.kind = props.kind;
    this.apiVersion = props.apiVersion;
    this.apiGroup = apiGroupOf(this);
    this.name = props.metadata?.name ?? this.chart.generateObjectName(this);
    this.metadata = new ApiObjectMetadataDefinition({
      name: this.name,
      ...props.metadata,
      namespace: props.metadata?.namespace ?? this.chart.namespace,
      labels: { ...this.chart.labels, ...props.metadata?.labels },
      apiObject: this,
    });
  }

  /** Has these constructs written, and applied, before this object. */
  addDependency(...dependencies: IConstruct[]): void {
    this.node.addDependency(...dependencies);
  }

  /** Patches the object's properties. A generated class then keeps only the fields that it knows. */
  addJsonPatch(...ops: JsonPatch[]): void {
    this.#patches.push(...ops);
  }

  /** Patches the manifest as it is written, after a generated class has rebuilt it. cdk8s has no such method. */
  addFinalJsonPatch(...ops: JsonPatch[]): void {
    this.#finalPatches.push(...ops);
  }

  toJson(): Untyped {
    return this.#rendering(() => {
      const resolved = resolve([], { ...this.props, metadata: this.metadata.toJson() }, this);
      const cleaned = clean(resolved, { sortKeys: !process.env.CDK8S_DISABLE_SORT, dropEmpty: false });
      this.#given = withLeadingFields(JsonPatch.apply(cleaned, ...this.#patches));
      return this.#given;
    });
  }

  /**
   * The manifest of an object, which may come from an installed cdk8s.
   * @internal
   */
  static manifestOf(object: ApiObject): Untyped {
    const rendered = object.toJson();
    if (!(#patches in object)) return rendered;
    const given = object.#given;
    if (given !== rendered) {
      warnOfDroppedFields(object, object.#patches.map(operationOf), { given, final: rendered });
    }
    return object.#rendering(() => applyOperations(rendered, object.#finalPatches.map(operationOf)));
  }

  #rendering(work: () => unknown): unknown {
    try {
      return work();
    } catch (cause) {
      const subject = `construct at path '${this.node.path}' with name '${this.name}'`;
      throw new ConstructError(this, `Failed serializing ${subject}: ${messageOf(cause)}`, cause);
    }
  }
}

function apiGroupOf({ apiVersion, node }: ApiObject): string {
  if (typeof apiVersion !== 'string') {
    throw new Error(`'${node.path}' has no apiVersion. Add one, such as "v1".`);
  }
  const [group = '', version, extra] = apiVersion.split('/');
  if (extra !== undefined) {
    throw new Error(`invalid apiVersion ${apiVersion}, expecting GROUP/VERSION or VERSION.`);
  }
  return version === undefined ? 'core' : group;
}

function withLeadingFields(object: DataMap): DataMap {
  const ordered: DataMap = {};
  for (const field of [...LEADING_FIELDS, ...Object.keys(object)]) {
    if (field in object) setOwn(ordered, field, object[field]);
  }
  return ordered;
}
