import { getOwn } from '../objects/data.js';

/** The minor versions of Kubernetes 1 that have a field or a kind. An absent end is open. */
export interface VersionRange {
  readonly since?: number;
  readonly until?: number;
}

/** The part of OpenAPI 3 that Kubernetes uses, for built-in kinds and in CustomResourceDefinitions. */
export interface Schema extends VersionRange {
  /** The name of a built-in type, such as `core.v1.PodSpec`. */
  readonly $ref?: string;
  readonly type?: string;
  readonly format?: string;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly additionalProperties?: Schema | boolean;
  readonly items?: Schema;
  readonly required?: readonly string[];
  readonly enum?: readonly unknown[];
  readonly default?: unknown;
  readonly nullable?: boolean;
  readonly pattern?: string;
  readonly minimum?: number;
  readonly maximum?: number;
  readonly exclusiveMinimum?: boolean;
  readonly exclusiveMaximum?: boolean;
  readonly multipleOf?: number;
  readonly minLength?: number;
  readonly maxLength?: number;
  readonly minItems?: number;
  readonly maxItems?: number;
  readonly minProperties?: number;
  readonly maxProperties?: number;
  readonly allOf?: readonly Schema[];
  readonly anyOf?: readonly Schema[];
  readonly oneOf?: readonly Schema[];
  readonly not?: Schema;
  readonly 'x-kubernetes-int-or-string'?: boolean;
  readonly 'x-kubernetes-preserve-unknown-fields'?: boolean;
  readonly 'x-kubernetes-embedded-resource'?: boolean;
  readonly 'x-kubernetes-list-type'?: string;
  readonly 'x-kubernetes-list-map-keys'?: readonly string[];
  readonly 'x-kubernetes-validations'?: readonly ValidationRule[];
}

/** A CEL rule of a CustomResourceDefinition. */
export interface ValidationRule {
  readonly rule: string;
  readonly message?: string;
  readonly fieldPath?: string;
  readonly optionalOldSelf?: boolean;
}

export function isInRange({ since = 0, until = Infinity }: VersionRange, minor: number): boolean {
  return since <= minor && minor <= until;
}

/** The schema of a map's field, whether the schema names that field or describes all of them alike. */
export function fieldSchema(schema: Schema, field: string): Schema | undefined {
  const { properties, additionalProperties } = schema;
  if (additionalProperties) return additionalProperties === true ? ANYTHING : additionalProperties;
  return properties && getOwn(properties, field);
}

const ANYTHING: Schema = { 'x-kubernetes-preserve-unknown-fields': true, nullable: true };
