import { OAM_GROUP } from '../oam/application/model.js';
import { listAt, stringAt, valueAt } from '../objects/data.js';
import type { Identity } from '../objects/identity.js';
import type { KubeObject } from '../objects/object.js';
import { type Health, healthOf } from './index.js';
import { AWAITING_CONTROLLER, failed, healthy, progressing } from './status.js';

const FAILED_PHASES = ['workflowFailed', 'workflowTerminated'];

export function isApplication({ group, kind }: Identity): boolean {
  return group === OAM_GROUP && kind === 'Application';
}

/** No KubeVela controller has reported on it. */
export function isUnattended(application: KubeObject): boolean {
  return phaseOf(application) === undefined;
}

/** Judges an Application by what its KubeVela controller reports. */
export function applicationHealth(application: KubeObject): Health {
  const phase = phaseOf(application);
  // These rules know of a deletion, and of a status that is older than the last change.
  const general = healthOf(application);
  if (general.state === 'terminating' || general === AWAITING_CONTROLLER) return general;
  if (phase === undefined) return progressing('no KubeVela controller has taken it up');
  if (phase === 'running') return healthy(phase);
  const message = [phase, ...failuresIn(application)].join('; ');
  return FAILED_PHASES.includes(phase) ? failed(message) : progressing(message);
}

function phaseOf(application: KubeObject): string | undefined {
  return stringAt(application, ['status', 'status']);
}

/** What its conditions, workflow steps and components say is wrong. */
function failuresIn(application: KubeObject): string[] {
  const reports = [
    ...listAt(application, ['status', 'conditions']).filter((each) => valueAt(each, ['status']) === 'False'),
    ...listAt(application, ['status', 'workflow', 'steps']).filter(
      (each) => valueAt(each, ['phase']) === 'failed',
    ),
    ...listAt(application, ['status', 'services']).filter((each) => !valueAt(each, ['healthy'])),
  ];
  return reports.flatMap((report) => {
    const message = stringAt(report, ['message']);
    return message ? [`${stringAt(report, ['name']) ?? stringAt(report, ['type'])}: ${message}`] : [];
  });
}
