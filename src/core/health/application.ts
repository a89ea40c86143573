import { listAt, stringAt, valueAt } from '../objects/data.js';
import type { KubeObject } from '../objects/object.js';
import { failed, groupKindOf, type Health, healthy, progressing } from './status.js';

export const APPLICATION = 'core.oam.dev/Application';

const FAILED_PHASES = ['workflowFailed', 'workflowTerminated'];

/** Whether this is an OAM Application on which no KubeVela controller has reported. */
export function isUnattendedApplication(object: KubeObject): boolean {
  return groupKindOf(object) === APPLICATION && phaseOf(object) === undefined;
}

/** The health of an Application is what its KubeVela controller reports. */
export function applicationHealth(application: KubeObject): Health {
  const phase = phaseOf(application);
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
