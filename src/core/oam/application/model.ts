import type { DataMap } from '../../objects/data.js';
import type { FieldPath, Origin } from '../../objects/origin.js';
import type { Part } from '../../objects/yaml/types.js';

export const OAM_GROUP = 'core.oam.dev';

export type OamVersion = 'v1beta1' | 'v1alpha2';

/** Where something was written, or a field below it. A function, since finding a line costs a parse. */
export type Locate = (path?: FieldPath, part?: Part) => Origin;

/** A use of a definition: what components, traits, policies and steps have in common. */
export interface Usage {
  readonly type: string;
  readonly properties: DataMap;
  readonly locate: Locate;
  readonly locateProperty: Locate;
  /** The properties that inputs will fill in during the run. Until then, nothing in them is a mistake. */
  readonly lateProperties?: readonly (string | number)[];
}

export type Trait = Usage;

export interface Input {
  /** The name of an output. */
  readonly from: string;
  /** Where the value goes. Without it, the input only waits. */
  readonly parameterKey?: string;
  readonly locate: Locate;
}

export interface Output {
  readonly name: string;
  /** A CUE expression. */
  readonly valueFrom: string;
  readonly locate: Locate;
}

/** What components and steps wait for, and hand on. */
export interface Links {
  readonly dependsOn: readonly string[];
  readonly inputs: readonly Input[];
  readonly outputs: readonly Output[];
}

export interface Component extends Usage, Links {
  readonly name: string;
  readonly traits: readonly Trait[];
  /** The variables of the local config that an Appfile's service names. */
  readonly config?: readonly { name: string; value: string }[];
  /** From a scope's resource, such as `healthscopes.core.oam.dev`, to its name. */
  readonly scopes?: Readonly<Record<string, string>>;
}

export interface Policy extends Usage {
  readonly name: string;
}

export interface WorkflowStep extends Usage, Links {
  readonly name: string;
  /** `always`, or a CUE expression. */
  readonly if?: string;
  /** A Go duration, as written. */
  readonly timeout?: string;
  readonly subSteps: readonly WorkflowStep[];
  /** How this group's sub-steps run, where it differs from the workflow's `subStepMode`. */
  readonly mode?: WorkflowMode;
}

export type WorkflowMode = 'StepByStep' | 'DAG';

export interface Workflow {
  readonly steps: readonly WorkflowStep[];
  readonly mode: WorkflowMode;
  readonly subStepMode: WorkflowMode;
  /** The user wrote no steps, so these are the ones that KubeVela would make up. */
  readonly isImplied: boolean;
}

export interface Application {
  readonly name: string;
  readonly namespace: string;
  readonly labels: Readonly<Record<string, string>>;
  readonly annotations: Readonly<Record<string, string>>;
  readonly finalizers: readonly string[];
  readonly components: readonly Component[];
  readonly policies: readonly Policy[];
  readonly workflow: Workflow;
  readonly locate: Locate;
}

/** The cluster that the command itself talks to. */
export const LOCAL_CLUSTER = 'local';

/** One component at one place, with the overrides of that place already merged into it. */
export interface Placement {
  readonly component: Component;
  readonly cluster: string;
  /** From a topology or a step. It replaces the namespace of every object. */
  readonly namespace?: string;
  readonly replicaKey?: string;
}
