import type { OamApp } from '../oam/app.js';
import type { Application, WorkflowStep } from '../oam/application/model.js';
import { toV1beta1 } from '../oam/application/write.js';
import { contentHash } from '../oam/render/canonical.js';
import type { DataMap } from '../objects/data.js';

/** The `context` that a step's template, condition and outputs read, as far as it is known before the run. */
export function contextOfStep(step: WorkflowStep, { application, context }: OamApp): DataMap {
  return {
    ...context,
    stepName: step.name,
    stepGroupName: groupOfStep(step, application)?.name ?? '',
    // Templates put this in the names of Jobs. KubeVela's is random, but the plan has to know it.
    stepSessionID: () => contentHash([toV1beta1(application), step.name]),
    application: () => toV1beta1(application),
  };
}

/** The rest of the `context`. */
export function contextOfRevision(revision: number, { application }: OamApp): DataMap {
  return { appRevision: `${application.name}-v${revision}`, appRevisionNum: revision };
}

function groupOfStep(step: WorkflowStep, { workflow }: Application): WorkflowStep | undefined {
  return workflow.steps.find(({ subSteps }) => subSteps.some(({ name }) => name === step.name));
}
