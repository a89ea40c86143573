import type { OamClusterOptions } from '../oam/app.js';
import type { Problem } from '../objects/errors.js';
import type { SourcedObject } from '../objects/object.js';
import type { YamlDocument } from '../objects/yaml/read.js';

export interface SourceOptions extends OamClusterOptions {
  /** Files, folders, or `-` for standard input. With none, the project in `cwd` is looked up. */
  files?: readonly string[];
  cwd: string;
  stdin?: AsyncIterable<Uint8Array>;
  /** The namespace that the user asked for. */
  namespace?: string;
  /** The namespace to use when neither the user nor the source names one, such as the kubeconfig's. */
  fallbackNamespace?: string;
  /** Files and folders of OAM definitions. */
  definitions?: readonly string[];
  /** Stop at this OAM stage, and give its objects instead of native ones. */
  stage?: 'application' | 'configuration';
  oamVersion?: 'v1beta1' | 'v1alpha2';
  devfile?: DevfileSourceOptions;
  /** How to reach a cluster, for input that names something in one. */
  cluster?: { kubeconfig?: string; context?: string };
}

interface DevfileSourceOptions {
  /** Render the default deploy command's components instead of the development pod. */
  deploy?: boolean;
  /** Public endpoints get an Ingress under this domain. */
  domain?: string;
  podSecurity?: 'restricted';
  variables?: Readonly<Record<string, string>>;
  registries?: readonly string[];
}

/** A YAML or JSON input, read and parsed. */
export interface SourceFile {
  /** The name that messages show: relative to `cwd` as the user typed it, or `<stdin>`. */
  readonly name: string;
  /** Absolute; absent for standard input. */
  readonly path?: string;
  readonly text: string;
  readonly documents: readonly YamlDocument[];
  /** One for each repeated key. */
  readonly warnings?: readonly Problem[];
}

/** An app that names itself in its Appfile, Application or devfile. */
export interface NamedApp {
  name: string;
  namespace?: string;
}

/** What one kind of source adds to a load. */
export interface Contribution {
  objects: SourcedObject[];
  apps?: NamedApp[];
  warnings?: Problem[];
  /** Absolute paths that were read beyond the source itself, such as a parent devfile or an import. */
  inputs?: string[];
}
