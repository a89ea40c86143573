import type { DataMap } from '../objects/data.js';
import type { FieldPath, Origin } from '../objects/origin.js';

/** What the user typed to say what to work on. */
export interface ProjectOptions {
  cwd: string;
  /** Files, folders, or `-` for standard input. With none, the project in `cwd` is looked up. */
  files?: readonly string[];
  /** The name of one environment. */
  environment?: string;
  /** The app's name, which is also the release name of its chart. */
  name?: string;
  namespace?: string;
  /** Files and folders of OAM definitions. */
  definitions?: readonly string[];
  /** Helm values files. Later ones win. */
  values?: readonly string[];
  cluster?: ClusterChoice;
  /** The command can do without sources, so with none named, a repository is not scanned for them. */
  isSourceOptional?: boolean;
}

export interface ClusterChoice {
  kubeconfig?: string;
  context?: string;
}

/**
 * What the user asked to work on: the flags, laid over `keelson.yaml`. Paths are relative to the working
 * folder.
 */
export interface Project {
  name?: string;
  namespace?: string;
  sources: SourceEntry[];
  definitions: string[];
  rules: string[];
  /** Ids of objects that something else creates. */
  external: string[];
  /** Helm values for every chart. Later ones win. */
  values: Values[];
  exclude: Exclusion[];
  /** Patterns of the fields that `diff --base` counts without showing them. */
  fold: string[];
  /** The `checks` setting as it was written. The checks read and validate it. */
  checks?: { value: unknown; locate(path: FieldPath): Origin };
  cluster: ClusterChoice;
  /** The declared environment whose settings these are. */
  environment?: { name: string; at: Origin };
  /** One project for each declared environment, while none has been chosen. */
  environments: Project[];
  /** Absolute paths of the project files that were read. */
  files: string[];
}

/** A path, or a chart with its settings. */
export type SourceEntry = string | ChartEntry;

export interface ChartEntry {
  /** A folder, an archive, an `oci://` address, or the name of a chart in `repo`. */
  chart: string;
  repo?: string;
  version?: string;
  release?: string;
  namespace?: string;
  values: Values[];
  at: Origin;
}

/** The path of a Helm values file, or values that were written in some other file. */
export type Values = string | InlineValues;

export interface InlineValues {
  value: DataMap;
  locate(path: FieldPath): Origin;
}

/** Patterns in the syntax of `.gitignore`, which are relative to an absolute folder. */
export interface Exclusion {
  folder: string;
  patterns: string[];
}
