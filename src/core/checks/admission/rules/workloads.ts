/** Deployments, StatefulSets, DaemonSets, ReplicaSets and their disruption budgets. */
import type { Field } from '../field.js';
import { DNS_LABEL } from '../formats.js';
import {
  atMostOne,
  countOrPercent,
  forbidden,
  hasFormat,
  notNegative,
  oneOf,
  quote,
  type Rules,
} from './assertions.js';

const DEFAULT_PROGRESS_DEADLINE = 600;

function isMet(requirement: Field, labels: Field): boolean {
  const label = labels.get(requirement.get('key').text);
  const exists = label.value !== undefined;
  const isListed = exists && requirement.get('values').items.some(({ text }) => text === label.text);
  switch (requirement.get('operator').text) {
    case 'In':
      return isListed;
    case 'NotIn':
      return !isListed;
    case 'Exists':
      return exists;
    case 'DoesNotExist':
      return !exists;
    default:
      return true;
  }
}

/** Reports each part of a workload's selector that the labels of its pod template do not meet. */
export function checkSelectsTemplate(spec: Field): void {
  const labels = spec.at('template', 'metadata', 'labels');
  const next = "Make the selector and the template's labels agree.";
  for (const required of spec.at('selector', 'matchLabels').entries) {
    const label = labels.get(required.name);
    if (label.value !== undefined && label.text === required.text) continue;
    const found = label.value === undefined ? 'no such label' : quote(label.text);
    required.report('values/selector', `is ${quote(required.text)}, but the pod template has ${found}`, next);
  }
  for (const requirement of spec.at('selector', 'matchExpressions').items) {
    if (!isMet(requirement, labels))
      requirement.report('values/selector', 'does not match the pod template', next);
  }
}

function checkWorkload(spec: Field): void {
  notNegative(spec, 'replicas', 'minReadySeconds');
  checkSelectsTemplate(spec);
  const selector = spec.get('selector');
  const isEmpty = selector.entries.every((part) => part.entries.length + part.items.length === 0);
  const isMisshapen = selector.entries.some(({ name }) => !name.startsWith('match'));
  if (selector.isSet && isEmpty && !isMisshapen) {
    selector.report('values/selector', 'cannot be empty', "Add the pod template's labels under matchLabels.");
  }
  const pod = spec.at('template', 'spec');
  oneOf(pod.get('restartPolicy'), ['Always']);
  forbidden(pod.get('activeDeadlineSeconds'), `in a ${spec.subject.node.kind}`);
}

function reportBothZero(maxUnavailable: Field): void {
  maxUnavailable.report('values/conflict', 'cannot be 0 when maxSurge is 0, or no pod could be replaced');
}

export const WORKLOAD_RULES: Rules = {
  'apps.v1.ReplicaSetSpec': checkWorkload,

  'apps.v1.DeploymentSpec'(spec) {
    checkWorkload(spec);
    notNegative(spec, 'revisionHistoryLimit');
    const deadline = spec.get('progressDeadlineSeconds');
    const seconds = deadline.number ?? DEFAULT_PROGRESS_DEADLINE;
    if (seconds <= (spec.get('minReadySeconds').number ?? 0)) {
      deadline.report('values/range', `is ${seconds}, and must be above minReadySeconds`);
    }
  },

  'apps.v1.DeploymentStrategy'(strategy) {
    const rolling = strategy.get('rollingUpdate');
    if (strategy.get('type').text === 'Recreate') forbidden(rolling, 'when type is Recreate');
    const unavailable = countOrPercent(rolling.get('maxUnavailable'), 100);
    const surge = countOrPercent(rolling.get('maxSurge'));
    if (unavailable === 0 && surge === 0) reportBothZero(rolling.get('maxUnavailable'));
  },

  'apps.v1.DaemonSetSpec'(spec) {
    checkWorkload(spec);
    notNegative(spec, 'revisionHistoryLimit');
  },

  'apps.v1.DaemonSetUpdateStrategy'(strategy) {
    if (strategy.get('type').text === 'OnDelete') return;
    const rolling = strategy.get('rollingUpdate');
    const unavailable = countOrPercent(rolling.get('maxUnavailable'), 100) ?? 1;
    const surge = countOrPercent(rolling.get('maxSurge'), 100) ?? 0;
    if (unavailable === 0 && surge === 0) reportBothZero(rolling.get('maxUnavailable'));
    if (unavailable > 0 && surge > 0) {
      rolling.get('maxSurge').report('values/conflict', 'must be 0 unless maxUnavailable is 0');
    }
  },

  'apps.v1.StatefulSetSpec'(spec) {
    checkWorkload(spec);
    hasFormat(spec.get('serviceName'), DNS_LABEL);
    notNegative(spec.get('ordinals'), 'start');
    for (const policy of spec.get('persistentVolumeClaimRetentionPolicy').entries)
      oneOf(policy, ['Retain', 'Delete']);
  },

  'apps.v1.StatefulSetUpdateStrategy'(strategy) {
    const rolling = strategy.get('rollingUpdate');
    if (strategy.get('type').text === 'OnDelete') forbidden(rolling, 'when type is OnDelete');
    notNegative(rolling, 'partition');
  },

  'policy.v1.PodDisruptionBudgetSpec'(spec) {
    atMostOne(spec, ['minAvailable', 'maxUnavailable']);
    countOrPercent(spec.get('minAvailable'), 100);
    countOrPercent(spec.get('maxUnavailable'), 100);
  },
};
