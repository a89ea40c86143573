import type { ClusterReader } from '../cluster/types.js';
import type { OamApp } from '../oam/app.js';
import type { DataMap } from '../objects/data.js';
import type { Problem } from '../objects/errors.js';
import type { ImageBuild } from '../objects/image-build.js';
import type { SourcedObject } from '../objects/object.js';
import type { FieldPath, Origin } from '../objects/origin.js';
import type { Resource } from '../objects/resource.js';
import type { Unseen } from '../objects/unseen.js';
import type { YamlDocument } from '../objects/yaml/read.js';
import type { ChartEntry, Project, ProjectOptions } from '../project/types.js';
import type { ConstructApp } from '../synth/run/config.js';
import type { AppRun } from '../synth/run/run.js';
import type { Workflow } from '../workflow/compile.js';

export interface SourceOptions extends ProjectOptions {
  stdin?: AsyncIterable<Uint8Array>;
  /**
   * - `inspect`, the default: encrypted values become placeholders, and what cannot be rendered is unseen.
   * - `apply`: the resources are decrypted and complete, or the render fails.
   * - `print`: as `apply`, and what Flux or Argo CD would apply is decrypted too.
   */
  purpose?: 'inspect' | 'apply' | 'print';
  /** Accept sources that hold no object. */
  allowEmpty?: boolean;
  /** Fetch no chart, base or repository. Those in the cache are still used. */
  offline?: boolean;
  /** The namespace to use when neither the user nor the source names one, such as the kubeconfig's. */
  fallbackNamespace?: string;
  /** The cluster whose version, APIs and objects a chart may ask for, and whose definitions an Application may use. */
  target?: ClusterReader;
  /** Whether a chart's release is in that cluster already, so that the chart is rendered as for an upgrade. */
  isInstalled?: (release: { name: string; namespace: string }) => Promise<boolean>;
  /** What a chart is told when there is no `target`. */
  kubernetesVersion?: string;
  /** Helm's `--set` arguments. */
  set?: readonly string[];
  /** Render each chart twice, to fill in the `randomFields` of its objects. */
  findRandomFields?: boolean;
  /** The repository's own URLs, for a checkout that has no `.git` to tell them. */
  remotes?: readonly string[];
  /** The sources of an earlier render, by their names. A file whose text is the same is not parsed again. */
  earlierSources?: ReadonlyMap<string, readonly Source[]>;
  /** Stop at this OAM stage, and give its objects instead of native ones. */
  stage?: 'application' | 'configuration';
  oamVersion?: 'v1beta1' | 'v1alpha2';
  devfile?: DevfileOptions;
  /** Give the files that construct apps write, in `constructRuns`, in place of their objects. */
  constructFiles?: { command?: string; validate?: boolean };
}

interface DevfileOptions {
  /** Render the default deploy command's components instead of the development pod. */
  deploy?: boolean;
  /** Public endpoints get an Ingress under this domain. */
  domain?: string;
  podSecurity?: 'restricted';
  variables?: Readonly<Record<string, string>>;
  registries?: readonly string[];
  registryToken?: string;
}

/** The options for one environment, with the settings of its project applied. */
export interface RenderContext extends SourceOptions {
  project: Project;
  /** All the sources that are being rendered together, of whatever kind. */
  siblings?: readonly Source[];
}

/** A file or folder. */
export interface Entry {
  /** What messages show: the path relative to the working folder, or as the user typed it. */
  readonly name: string;
  /** Absolute. */
  readonly path: string;
}

/** A way to write Kubernetes objects. `registry.ts` lists them all. */
export interface SourceKind {
  /** What `env list` calls it. */
  readonly name: string;
  /** Recognises a source by the name of a file, or by what a folder holds. */
  ownsPath?(path: string, isFolder: boolean): boolean;
  /** Recognises a source by the content of a YAML or JSON document. */
  ownsDocument?(value: DataMap, fileName: string): boolean;
  /** Rendering runs the user's code, so a scan passes such a source over. */
  readonly runsCode?: boolean;
  /** What belongs to a source, and so is no source of its own in a scan. It fetches nothing and never throws. */
  claims?(source: Source, context: RenderContext): Promise<Claims>;
  /** Renders all the sources of this kind that one environment has. */
  render(sources: readonly Source[], context: RenderContext): Promise<Rendered>;
}

export interface Claims {
  /** Absolute paths of files, and of the folders that are sources themselves. */
  paths: string[];
  /** Nothing else is read to render the source. */
  isComplete?: boolean;
  /** The source means nothing until another includes it, as a Kustomize component does. */
  isFragment?: boolean;
}

export interface Source {
  readonly kind: SourceKind;
  /** What messages show. */
  readonly name: string;
  /** Absolute. Absent for standard input and for a remote chart. */
  readonly path?: string;
  /** The whole text of a YAML or JSON file. */
  readonly text?: string;
  /** The documents of that file which are of this kind. */
  readonly documents: readonly YamlDocument[];
  /** The settings of a chart that `keelson.yaml` lists. */
  readonly chart?: ChartEntry;
  /** A scan found it, and the user did not name it. */
  readonly isScanned?: boolean;
  /** It would be a manifest once some other tool had filled in its `{{ }}`. */
  readonly isTemplate?: boolean;
  /** What reading it brought up. With an error among them, it is not rendered. */
  readonly problems?: readonly Problem[];
}

/** An app that names itself in its source. */
export interface NamedApp {
  name: string;
  namespace?: string;
}

/** A mistake in an object that only rendering shows, such as a Flux path that does not exist. */
export interface SourceFault {
  source: SourcedObject;
  field: FieldPath;
  severity: Problem['severity'];
  code: string;
  message: string;
  /** Default: where the field was written. */
  at?: Origin;
  next?: string;
}

/** What a kind of source adds to a bundle. */
export interface Rendered extends Partial<Omit<Bundle, 'project' | 'environment' | 'objects'>> {
  objects: SourcedObject[];
}

/** Sources that belong together, and the folder that gives them their name. */
export interface Root {
  /** Absolute. */
  folder: string;
  sources: Source[];
  /** Default: the kinds of its sources. */
  kind?: string;
  isAddOn?: boolean;
}

/** Sources that go to one cluster together. They have been found and read, but not rendered. */
export interface Environment {
  /** Its key in `keelson.yaml`, or its folder relative to the folder that was given. */
  readonly name: string;
  /** `declared`, `flux`, `argo-cd`, or the names of its kinds of source. */
  readonly kind: string;
  /** Where it was declared or found. */
  readonly at: Origin;
  readonly sources: readonly Source[];
  readonly context: RenderContext;
  /** The other cluster that Argo CD would apply these objects to. */
  readonly destination?: string;
  /** It is manifests with no workload, which a scan found beside other environments. */
  readonly isAddOn?: boolean;
  /** Absolute paths of the files that it is rendered from. Absent if only a render can tell. */
  readonly inputs?: readonly string[];
  /** What its scans left out because Git ignores it. */
  readonly ignored?: readonly Entry[];
  /** What finding the environments brought up. Only the first environment has these. */
  readonly warnings: readonly Problem[];
}

/** A source that is no part of its environment, because Git ignores it. */
export interface IgnoredSource extends Pick<Source, 'name' | 'text'> {
  /** Absent if it cannot be rendered. */
  readonly objects?: readonly SourcedObject[];
}

/** One environment, rendered. Every command starts from this. */
export interface Bundle {
  project: Project;
  environment: Environment;
  /** Where namespaced objects that name no namespace belong. */
  namespace: string;
  /** All that is judged and shown, including what Flux or Argo CD would apply. */
  objects: SourcedObject[];
  /** What `up` applies. A kind of source that leaves this out has all its objects applied. */
  resources: Resource[];
  /** The apps that named themselves. The project's name, if it has one, stands for them all. */
  apps: NamedApp[];
  oamApps: OamApp[];
  /** The images that `up` builds first. */
  builds: ImageBuild[];
  /** The steps that apply the resources of each Application. */
  workflows: Workflow[];
  constructRuns: { app: ConstructApp; run: AppRun }[];
  unseen: Unseen[];
  faults: SourceFault[];
  /** A scan found a chart, and rendered it with no values but its own, which often only show what to fill in. */
  hasOnlyDefaults: boolean;
  warnings: Problem[];
  /** Absolute paths of the files and folders that were read. */
  inputs: string[];
}
