/** An object as a store keeps it. */
export interface ResourceRow {
  id: string;
  cluster?: string;
  namespace: string;
  kind: string;
  name: string;
  uid?: string;
  /** Differs between two versions of an object if and only if the change is worth recording. */
  digest: string;
  /** Without Secret values, and without the status. */
  object: object;
}

/** What is needed of a stored object to tell whether it has changed, and to say that it has gone. */
export type ResourceSummary = Omit<ResourceRow, 'object'>;

export interface EdgeRow {
  from: string;
  to: string;
  type: string;
  attributes?: Readonly<Record<string, string>>;
}

export interface ChangeEvent extends Omit<ResourceSummary, 'digest'> {
  type: 'add' | 'update' | 'delete';
  at: Date;
}

/** A mark in time, with the size that the graph had then. */
export interface Snapshot {
  at: Date;
  trigger: 'startup' | 'periodic';
  resourceCount: number;
  edgeCount: number;
  durationMs: number;
}

export interface StoredSnapshot extends Snapshot {
  id: number;
}

export interface StoredGraph {
  resources: ResourceSummary[];
  edges: EdgeRow[];
  /** The time of the last batch. Absent when nothing has been written. */
  writtenAt?: Date;
}

/** The writes that take a store from one state of the graph to the next. */
export interface Batch {
  at: Date;
  upserted: ResourceRow[];
  deleted: string[];
  /** An edge whose attributes changed is in both lists. */
  addedEdges: EdgeRow[];
  removedEdges: EdgeRow[];
  events: ChangeEvent[];
  snapshot?: Snapshot;
}

export interface Window {
  from: Date;
  to: Date;
  namespace?: string;
  cluster?: string;
}

/** The last event of an object in a window, with the type of its first. */
export interface NetChange extends ChangeEvent {
  firstType: ChangeEvent['type'];
}

export interface Traversal {
  id: string;
  at: Date;
  depth: number;
  /** Empty for every type. */
  edgeTypes: readonly string[];
}

export interface Dependent {
  id: string;
  depth: number;
}

/** Keeps a graph and its past. After any failure, `open` must succeed before anything else does. */
export interface HistoryStore {
  readonly kind: 'memory' | 'postgres';
  /** The time from which the past is known: that of the first batch, until some of it is dropped. */
  readonly since: Date;
  open(): Promise<StoredGraph>;
  /** All of it or nothing. */
  write(batch: Batch): Promise<void>;
  /** Throws unless a write could succeed. */
  ping(): Promise<void>;
  /** Drops the events, past edges and snapshots from before a time. */
  prune(before: Date): Promise<void>;
  /** One entry per object, in no promised order. Both ends of the window are in it. */
  changes(window: Window): Promise<NetChange[]>;
  /** The newest first. */
  snapshots(): Promise<StoredSnapshot[]>;
  /** What depended on an object at a time, each at its least depth, in no promised order. */
  dependents(traversal: Traversal): Promise<Dependent[]>;
  close(): Promise<void>;
}
