import { type DataMap, getOwn, setOwn } from '../../objects/data.js';
import type { ApiObject } from './api-object.js';
import { clean } from './internal/plain-data.js';
import { resolve } from './resolve.js';
import type { Untyped } from './untyped.js';

export interface OwnerReference {
  readonly apiVersion: string;
  readonly kind: string;
  readonly name: string;
  readonly uid: string;
  readonly controller?: boolean;
  readonly blockOwnerDeletion?: boolean;
}

export interface ApiObjectMetadata {
  /** @default - a name made from the construct's path */
  readonly name?: string;
  /** @default - the chart's namespace */
  readonly namespace?: string;
  /** Laid over the chart's labels. */
  readonly labels?: { [key: string]: string };
  readonly annotations?: { [key: string]: string };
  readonly finalizers?: string[];
  readonly ownerReferences?: OwnerReference[];
  readonly [field: string]: Untyped;
}

export interface ApiObjectMetadataDefinitionOptions extends ApiObjectMetadata {
  /** The object that this metadata belongs to. Older releases of cdk8s-plus give none. */
  readonly apiObject?: ApiObject;
}

/** An object's metadata, which can be added to until the app is synthesized. */
export class ApiObjectMetadataDefinition {
  readonly name?: string;
  readonly namespace?: string;
  private readonly apiObject?: ApiObject;
  private readonly labels: Record<string, string>;
  private readonly annotations: Record<string, string>;
  private readonly finalizers: string[];
  private readonly ownerReferences: OwnerReference[];
  private readonly otherFields: DataMap;

  constructor({ apiObject, ...fields }: ApiObjectMetadataDefinitionOptions = {}) {
    this.name = fields.name;
    this.namespace = fields.namespace;
    this.apiObject = apiObject;
    this.labels = { ...fields.labels };
    this.annotations = { ...fields.annotations };
    this.finalizers = [...(fields.finalizers ?? [])];
    this.ownerReferences = [...(fields.ownerReferences ?? [])];
    this.otherFields = fields;
  }

  addLabel(key: string, value: string): void {
    setOwn(this.labels, key, value);
  }

  getLabel(key: string): string | undefined {
    return getOwn(this.labels, key);
  }

  addAnnotation(key: string, value: string): void {
    setOwn(this.annotations, key, value);
  }

  addFinalizers(...finalizers: string[]): void {
    this.finalizers.push(...finalizers);
  }

  addOwnerReference(owner: OwnerReference): void {
    this.ownerReferences.push(owner);
  }

  /** Sets a field that has no method or property of its own, such as `generateName`. */
  add(key: string, value: Untyped): void {
    setOwn(this.otherFields, key, value);
  }

  toJson(): Untyped {
    const { name, namespace, labels, annotations, finalizers, ownerReferences } = this;
    const fields = { ...this.otherFields, name, namespace, labels, annotations, finalizers, ownerReferences };
    return clean(resolve([], fields, this.apiObject), { sortKeys: true, dropEmpty: true }, ['metadata']);
  }
}
