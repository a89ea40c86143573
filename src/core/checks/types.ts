import type { Graph } from '../graph/store/graph.js';
import type { GraphNode, GroupKind } from '../graph/types.js';
import type { Problem } from '../objects/errors.js';
import type { KubeObject, SourcedObject } from '../objects/object.js';
import type { FieldPath, Origin } from '../objects/origin.js';
import type { PackEdges } from '../packs/pack-edges.js';
import type { SourceFault } from '../sources/types.js';

/** The names that `--only` takes. Several checks may share one. */
export const CHECK_NAMES = ['references', 'schema', 'api', 'values', 'network', 'runtime'] as const;
export type CheckName = (typeof CHECK_NAMES)[number];

export type Severity = Problem['severity'];

export interface Check {
  readonly name: CheckName;
  /** Every code that the check reports, with its usual severity. */
  readonly codes: Readonly<Record<string, Severity>>;
  /**
   * The check says what the API server would refuse. It sees only objects from the sources, and it is
   * left out when a dry run on a real server has judged them.
   */
  readonly predictsServer?: boolean;
  /** Called once for each run, to load or index what the check needs. */
  prepare(context: CheckContext): ObjectCheck | Promise<ObjectCheck>;
}

/** Checks one object. `written` is the object as its source has it, so it may hold a Secret's values. */
export type ObjectCheck = (node: GraphNode, written: KubeObject) => Report[];

/** What a check says about the object that it was given. The registry turns it into a finding. */
export interface Report {
  code: string;
  /** Default: the usual severity of the code. */
  severity?: Severity;
  field: FieldPath;
  message: string;
  next?: string;
  /** The id of the other object that is involved. Default: the object itself. */
  target?: string;
  /** The key, port or name that tells this report from others with the same code and target. */
  part?: string;
  /** Default: where the field was written. */
  at?: Origin;
}

/** The `checks` key of `keelson.yaml`. */
export interface CheckSettings {
  severities?: Readonly<Record<string, Severity | 'ignore'>>;
  ignore?: readonly IgnoreEntry[];
  /** Paths of sources whose objects satisfy references, but are not checked or applied. */
  context?: readonly string[];
}

/** Silences one code for one object. */
export interface IgnoreEntry {
  code: string;
  /** An id, in which `*` stands for any text. */
  object: string;
  reason: string;
  at: Origin;
}

/** What the checks are told besides the graph. */
export interface CheckInputs {
  /** The objects of the sources as they were written, with any duplicates. */
  sources?: readonly SourcedObject[];
  /** Such as `1.34`. Default: the newest that Keelson knows. */
  kubernetesVersion?: string;
  /** CustomResourceDefinitions from `--crds`. Those of the sources and the cluster are in the graph. */
  crds?: readonly KubeObject[];
  faults?: readonly SourceFault[];
  packEdges?: PackEdges;
  /** The kinds that a cluster serves, whether or not the graph has an object of them. */
  served?: readonly GroupKind[];
  /** The graph will be checked again, so checks may keep their verdicts. */
  isRepeated?: boolean;
  /** Also report, as a warning, each reference that leads where nothing was read. */
  reportUnknown?: boolean;
}

export interface CheckContext extends CheckInputs {
  readonly graph: Graph;
  /** The objects that this check will be given. */
  readonly nodes: readonly GraphNode[];
  /** The definition that each object of the sources has its content from. */
  readonly written: ReadonlyMap<GraphNode, SourcedObject>;
  /** Records that something about an object was not checked. Calls with one message are counted together. */
  notChecked(node: GraphNode, code: string, message: string): void;
}

export interface Finding extends Problem {
  check: CheckName;
  /** The id of the object that has the problem. For a reference, that is the referrer. */
  holder: string;
  /** The id of what it names. For a selector, the id has the selector in place of the name. */
  target: string;
  /** The key or port that the target lacks. */
  part?: string;
  /** The field that has the problem. */
  field: string;
  at: Origin;
  /** Set only where several environments were checked. */
  environment?: string;
}

export interface SilencedFinding extends Finding {
  reason: string;
}

export interface NotChecked {
  check: CheckName;
  code: string;
  message: string;
  /** For a part of the sources that was not rendered, where it is named. */
  at?: Origin;
  next?: string;
  /** How often it applied. One object can count several times. */
  count: number;
  /** The ids of the objects that it applied to. */
  objects: string[];
  environment?: string;
}

export interface CheckResult {
  /** In the order of the user's files. */
  findings: Finding[];
  /** The findings that an annotation, a setting or a baseline has accepted. */
  silenced: SilencedFinding[];
  notChecked: NotChecked[];
  /** How many objects and references were checked, and how many of the references are unknown. */
  summary: { objects: number; references: number; unknown: number; environments?: number };
}
