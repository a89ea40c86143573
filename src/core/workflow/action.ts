import type { OamApp } from '../oam/app.js';
import type { Field } from '../oam/application/field.js';
import type { Component, Placement, WorkflowStep } from '../oam/application/model.js';
import type { RenderedComponent } from '../oam/render/types.js';
import type { DataMap } from '../objects/data.js';
import type { Problem } from '../objects/errors.js';
import type { KubeObject } from '../objects/object.js';
import type { Resource } from '../objects/resource.js';
import type { KnownClusters } from './clusters.js';
import type { LateResources } from './late-resources.js';
import type { Policies } from './policies/policies.js';
import type { Batch, Run } from './run.js';

/** Reads one step. It asks no cluster, so a workflow is checked whole before anything is written. */
export type StepType = (properties: Field, context: StepContext) => Action;

/** What all the steps of one Application share. */
export interface WorkflowContext {
  readonly oamApp: OamApp;
  readonly policies: Policies;
  readonly clusters: KnownClusters;
  /** The components that the Application has rendered already. */
  readonly rendered: ReadonlyMap<Component, readonly RenderedComponent[]>;
}

export interface StepContext extends WorkflowContext {
  readonly step: WorkflowStep;
  readonly problems: Problem[];
}

/** What a step will do. */
export interface Action {
  /** What it applies, as far as that is known before the run. */
  readonly batches?: readonly Batch[];
  /** What else it may apply. */
  readonly lateResources?: readonly LateResources[];
  /** What it does depends on what it finds during the run. */
  readonly isOpenEnded?: boolean;
  /** The components that it applies. */
  readonly placements?: readonly Placement[];
  /** The `keyOfResource` of each object that it deletes. */
  readonly removals?: readonly string[];
  /** What it does that the plan's changes do not show, such as an HTTP request. */
  readonly effect?: string;
  /** Gives the values that the step's `outputs` can read. */
  perform(run: StepRun): Promise<DataMap | undefined>;
}

/** What an action is expected to do. */
export type Outline = Omit<Action, 'perform'>;

/** A run in progress, as one step sees it. */
export interface StepRun extends Omit<Run, 'timeoutMs' | 'awaitHealth'> {
  /** False when `--no-wait` is given and nothing depends on the step. */
  readonly wait: boolean;
  /** The values of the Application's outputs so far. */
  readonly outputs: Map<string, unknown>;
  /** When the `timeout` of the step or its group ends, in milliseconds since the epoch. */
  readonly deadline?: number;
  /** Returns if a person has let the step go ahead, and else suspends it. `reason` is what they are told. */
  requireApproval(reason: string): void;
  /** Keeps the values of any Secrets in `data` out of notes and errors. */
  learnSecrets(data: unknown): void;
  /** How long the next wait may take. */
  waitLimitMs(): number;
  awaitHealth(resources: readonly Resource[]): Promise<(KubeObject | undefined)[]>;
}
