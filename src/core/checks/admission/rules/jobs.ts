import { memoised } from '../../../objects/collections.js';
import type { Field } from '../field.js';
import { PREFIXED_NAME, QUALIFIED_NAME } from '../formats.js';
import {
  exactlyOne,
  forbidden,
  hasFormat,
  inRange,
  notNegative,
  oneOf,
  type Rules,
  required,
} from './assertions.js';
import { problemOfSchedule } from './cron.js';
import { containersIn } from './pods.js';
import { checkSelectsTemplate } from './workloads.js';

const isTimeZone = memoised((timeZone: string): boolean => {
  // JavaScript also takes an offset, which the server does not.
  if (/^[+-]/.test(timeZone)) return false;
  try {
    new Intl.DateTimeFormat('en', { timeZone });
    return true;
  } catch {
    return false;
  }
});

function checkNameLength(object: Field, most: number, reason: string): void {
  const name = object.at('metadata', 'name');
  if (name.text.length > most) name.report('values/invalid', `must be at most ${most} characters, ${reason}`);
}

function checkIndexes(spec: Field): void {
  if (spec.get('completionMode').text !== 'Indexed') {
    for (const name of ['backoffLimitPerIndex', 'maxFailedIndexes', 'successPolicy']) {
      forbidden(spec.get(name), 'unless completionMode is Indexed');
    }
    return;
  }
  // With neither, both are 1.
  if (spec.get('parallelism').isSet) required(spec.get('completions'), 'when completionMode is Indexed');
  inRange(spec.get('parallelism'), 0, 100_000);
  if (spec.get('maxFailedIndexes').isSet) required(spec.get('backoffLimitPerIndex'), 'with maxFailedIndexes');
  inRange(spec.get('maxFailedIndexes'), 0, spec.get('completions').number ?? 1);
}

function checkFailurePolicy(spec: Field): void {
  const policy = spec.get('podFailurePolicy');
  if (!policy.isSet) return;
  const pod = spec.at('template', 'spec');
  if (pod.get('restartPolicy').text === 'OnFailure') forbidden(policy, 'unless restartPolicy is Never');
  oneOf(spec.get('podReplacementPolicy'), ['Failed']);
  const containers = containersIn(pod).map((container) => container.get('name').text);
  for (const rule of policy.get('rules').items) {
    exactlyOne(rule, ['onExitCodes', 'onPodConditions']);
    oneOf(rule.at('onExitCodes', 'containerName'), containers);
    if (rule.get('action').text === 'FailIndex') required(spec.get('backoffLimitPerIndex'), 'for FailIndex');
  }
}

export const JOB_RULES: Rules = {
  'batch.v1.Job'(job) {
    const spec = job.get('spec');
    if (spec.get('manualSelector').value === true) {
      required(spec.get('selector'), 'when manualSelector is true');
      checkSelectsTemplate(spec);
      return;
    }
    checkNameLength(job, 63, 'because it becomes a label of the pods');
    // A Job that was exported from a cluster has the selector that was generated for it.
    const own = spec
      .at('selector', 'matchLabels')
      .entries.filter(({ name }) => !/(controller-uid|job-name)$/.test(name));
    if (own.length > 0) forbidden(spec.get('selector'), 'unless manualSelector is true');
  },

  'batch.v1.JobSpec'(spec) {
    notNegative(spec, 'parallelism', 'completions', 'backoffLimit', 'backoffLimitPerIndex');
    notNegative(spec, 'activeDeadlineSeconds', 'ttlSecondsAfterFinished');
    const pod = spec.at('template', 'spec');
    if (pod.isSet) required(pod.get('restartPolicy'), 'in a Job, as Never or OnFailure');
    oneOf(pod.get('restartPolicy'), ['Never', 'OnFailure']);
    hasFormat(spec.get('managedBy'), PREFIXED_NAME);
    checkIndexes(spec);
    checkFailurePolicy(spec);
  },

  'batch.v1.PodFailurePolicyOnExitCodesRequirement'(requirement) {
    let previous = -Infinity;
    for (const code of requirement.get('values').items) {
      const number = code.number ?? 0;
      if (number <= previous) code.report('values/invalid', 'must be above the exit code before it');
      if (number === 0 && requirement.get('operator').text === 'In') {
        code.report('values/invalid', 'cannot be 0 when the operator is In');
      }
      previous = number;
    }
  },

  'batch.v1.PodFailurePolicyOnPodConditionsPattern'(pattern) {
    hasFormat(pattern.get('type'), QUALIFIED_NAME);
    oneOf(pattern.get('status'), ['True', 'False', 'Unknown']);
  },

  'batch.v1.CronJob': (cronJob) => checkNameLength(cronJob, 52, 'to leave room for the suffix of its Jobs'),

  'batch.v1.CronJobSpec'(spec) {
    notNegative(spec, 'startingDeadlineSeconds', 'successfulJobsHistoryLimit', 'failedJobsHistoryLimit');
    const schedule = spec.get('schedule');
    const problem = schedule.text && problemOfSchedule(schedule.text);
    if (problem) schedule.report('values/invalid', problem);
    hasFormat(spec.get('timeZone'), { description: 'a time zone such as Europe/Berlin', test: isTimeZone });
    const job = spec.at('jobTemplate', 'spec');
    forbidden(job.get('selector'), 'in a CronJob');
    if (job.get('manualSelector').value === true) forbidden(job.get('manualSelector'), 'in a CronJob');
  },
};
