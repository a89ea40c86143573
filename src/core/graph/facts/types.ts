import type { FieldPath } from '../../objects/origin.js';
import type { Labels, Selector } from '../labels.js';
import type { Found } from '../table/path.js';
import type { ReferenceRule } from '../table/rules.js';
import type { Address, GraphNode } from '../types.js';
import type { Host } from './hosts.js';

/** What the reference table says about one object. It does not depend on any other object. */
export interface Facts {
  readonly references: readonly Reference[];
  readonly creations: readonly Creation[];
  /** The object's pods: itself if it is a Pod, or else those that its controller makes. */
  readonly pods?: Pods;
  /** Set if a controller applies further objects for this one, as for a HelmRelease. */
  readonly installs?: Installation;
}

export interface Installation {
  readonly namespace: string;
  /** The release and the chart, after which the objects are named. With none, they may have any name. */
  readonly names: readonly string[];
}

export type Reference = NamedReference | SelectorReference;

interface BaseReference {
  readonly referrer: Address;
  readonly rule: ReferenceRule;
  readonly field: FieldPath;
  /** The referrer works without its target. */
  readonly optional: boolean;
  /** Ports that the target must have, by name or number. */
  readonly ports: readonly Found<string>[];
}

export interface NamedReference extends BaseReference {
  readonly target: Address;
  /** Keys that the target must have. None means that the referrer takes whatever is there. */
  readonly keys: readonly Found<string>[];
  /** How a pod reads the target. Only a `mount` follows later changes. */
  readonly use?: ReferenceRule['use'];
}

/** A Service that is named by its host name in some text. The `network` checks judge it, so it is `optional`. */
export interface HostReference extends NamedReference {
  readonly host: Host;
}

export interface SelectorReference extends BaseReference {
  readonly selection: Selection;
}

/** As the kind of a selection, `Pod` also means everything that has pods. */
export const POD = 'Pod';
export const ANY_KIND = '*';
export const EVERY_NAMESPACE = '*';

export interface Selection {
  readonly kind: string;
  /** Absent for any group. */
  readonly group?: string;
  /** Absent for every namespace. */
  readonly namespaces?: readonly string[];
  /** The namespaces that must have been read before a lack of matches counts. Default: `namespaces`. */
  readonly expectedIn?: readonly string[];
  readonly labels: Selector;
  /** What the labels of a match's namespace must meet. */
  readonly namespaceLabels?: Selector;
  /** Narrows the search: the `indexName` of every match is among these. */
  readonly indexNames?: readonly string[];
  /** Describes what the selection looks for, if its labels do not. */
  readonly description?: string;
  /** The next step to suggest when nothing matches and no similar object gives a hint. */
  readonly advice?: string;
  /** For a name whose namespace depends on other objects: the addresses that could satisfy it. */
  searchedAddresses?(graph: GraphLookup): Address[];
  /** Conditions that labels cannot express. */
  accepts?(node: GraphNode, graph: GraphLookup): boolean;
  attributes?(node: GraphNode, graph: GraphLookup): Record<string, string> | undefined;
}

/** What a selection may ask of the graph around a node. */
export interface GraphLookup {
  namespaceLabels(node: Address): Labels;
  matches(selection: Selection, cluster: string | undefined): Iterable<GraphNode>;
  referencesTo(address: Address): Iterable<NamedReference>;
  find(address: Address): GraphNode | undefined;
}

export interface Pods {
  readonly labels: Labels;
  /** Patterns for the labels whose values a controller picks. */
  readonly generated?: Readonly<Record<string, string>>;
  /** Names of ports. Absent if they are not known. */
  readonly ports?: readonly string[];
}

/** The keys, ports and labels of an object. A list that is absent is not known. */
export interface Contents {
  readonly keys?: readonly string[];
  readonly ports?: readonly string[];
  readonly labels?: Labels;
}

/** An object that a controller will make because of the referrer. */
export interface Creation extends Contents {
  readonly referrer: Address;
  /** Its name may end in `#`, for every ordinal, and its namespace may be `EVERY_NAMESPACE`. */
  readonly target: Address;
  readonly field: FieldPath;
  /** The target must come from elsewhere; the referrer only puts keys into it. */
  readonly onlyAddsKeys: boolean;
}

export function isNamed(reference: Reference): reference is NamedReference {
  return 'target' in reference;
}

export function isHost(reference: Reference): reference is HostReference {
  return 'host' in reference;
}
