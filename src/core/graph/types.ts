import type { Identity } from '../objects/identity.js';
import type { KubeObject } from '../objects/object.js';
import type { FieldPath, Origin } from '../objects/origin.js';
import type { Facts } from './facts/types.js';

export interface GroupKind {
  readonly group: string;
  readonly kind: string;
}

/** Where an object is, or would be. */
export interface Address extends Omit<Identity, 'group'> {
  /** Absent when a reference does not say, and then any group will do. */
  readonly group?: string;
  /** Set only in a graph of several clusters. */
  readonly cluster?: string;
}

export type NamespaceAddress = Pick<Address, 'cluster' | 'namespace'>;

export interface GraphNode extends Address {
  /** `[cluster:]namespace/Kind/name`. Of two objects that would share an id, one has `Kind.group`. */
  readonly id: string;
  readonly group: string;
  /** Safe to show and to store: without Secret values, and without the annotations that copy them. */
  readonly object: KubeObject;
  /** Read from a cluster, rather than from the user's source. */
  readonly live: boolean;
  /** What a controller would install for it is in the graph, or is listed as unseen. */
  readonly isFollowed?: true;
  readonly facts: Facts;
  /** Where the object, or one of its fields, was written. */
  locate(field?: FieldPath): Origin;
}

/** From the referrer of a reference to its target, which need not exist. Unique by from, to and type. */
export interface Edge {
  readonly from: string;
  readonly to: string;
  readonly type: string;
  /** The first field of the referrer that makes this edge; empty for an extra edge. */
  readonly field: FieldPath;
  readonly attributes?: Readonly<Record<string, string>>;
}

/** An edge that something other than the reference table derived from an object. */
export interface ExtraEdge {
  readonly type: string;
  readonly from: Address;
  readonly to: Address;
}

/** What was read from a cluster. Only there does an object's absence mean that it does not exist. */
export interface Coverage {
  /**
   * Whether every object of a kind is known in a namespace, or with '' in the whole cluster.
   * A kind that the cluster does not serve is covered, since it has no objects.
   */
  covers(group: string, kind: string, namespace: string): boolean;
}

export interface GraphChange {
  readonly type: 'add' | 'update' | 'delete';
  /** After a delete, the node as it was. */
  readonly node: GraphNode;
  readonly revision: number;
}
