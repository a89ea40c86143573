import type { FieldPath, Origin } from './origin.js';

export interface OwnerReference {
  apiVersion: string;
  kind: string;
  name: string;
  uid?: string;
  controller?: boolean;
}

export interface ObjectMetadata {
  /** Absent only where `generateName` stands in for it. */
  name?: string;
  generateName?: string;
  namespace?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  ownerReferences?: OwnerReference[];
  uid?: string;
  resourceVersion?: string;
  [field: string]: unknown;
}

/** A Kubernetes object as plain JSON. */
export interface KubeObject {
  apiVersion: string;
  kind: string;
  metadata: ObjectMetadata;
  [field: string]: unknown;
}

/** What every source becomes. The object is as its author wrote it, so its namespace may be absent. */
export interface SourcedObject {
  readonly object: KubeObject;
  readonly origin: Origin;
  /** Where one field was written, for sources that can tell. Call `originOf` rather than this. */
  readonly locate?: (path: FieldPath) => Origin;
  /**
   * Groups of objects that the author wants applied first. A group is one array, shared by all that
   * wait for it, so a chart that depends on a chart costs one list rather than all pairs.
   */
  readonly after?: readonly (readonly SourcedObject[])[];
  /** Fields that a chart fills anew at each render, such as a generated password. */
  readonly randomFields?: readonly FieldPath[];
  /** Fields whose values are encrypted in the source, and hold a placeholder here. */
  readonly unknownFields?: readonly FieldPath[];
  /** Labels and annotations that lack their quotes in the source, and hold text here. */
  readonly unquotedFields?: readonly FieldPath[];
  /** What a controller would install for this object has been rendered, or is listed as unseen. */
  readonly isFollowed?: true;
  /** The Flux or Argo CD object that would apply this one. */
  readonly appliedBy?: SourcedObject;
}

/** The most exact place known for a field of an object. */
export function originOf(sourced: SourcedObject, path: FieldPath): Origin {
  return sourced.locate?.(path) ?? sourced.origin;
}

/** `apps` for `apps/v1`; empty for the core group. */
export function groupOf(apiVersion: string): string {
  const slash = apiVersion.indexOf('/');
  return slash < 0 ? '' : apiVersion.slice(0, slash);
}

export function nameOf(object: KubeObject): string {
  return object.metadata.name ?? object.metadata.generateName ?? '';
}
