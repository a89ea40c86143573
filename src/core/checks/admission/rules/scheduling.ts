/** Affinities, tolerations, topology spread and priority. */
import { DNS_LABEL, LABEL_VALUE, QUALIFIED_NAME } from '../formats.js';
import { forbidden, hasFormat, inRange, oneOf, type Rules } from './assertions.js';
import { checkRequirement } from './metadata.js';

const HIGHEST_USER_PRIORITY = 1_000_000_000;
const SYSTEM_PRIORITY_CLASSES = ['system-cluster-critical', 'system-node-critical'];

export const SCHEDULING_RULES: Rules = {
  'core.v1.Toleration'(toleration) {
    const [key, operator, value] = [
      toleration.get('key'),
      toleration.get('operator'),
      toleration.get('value'),
    ];
    hasFormat(key, QUALIFIED_NAME);
    hasFormat(value, LABEL_VALUE);
    if (operator.text === 'Exists') forbidden(value, 'when the operator is Exists');
    else if (!key.isSet) operator.report('values/invalid', 'must be Exists when there is no key');
    if (toleration.get('effect').text !== 'NoExecute') {
      forbidden(toleration.get('tolerationSeconds'), 'unless the effect is NoExecute');
    }
  },

  'core.v1.NodeSelectorTerm'(term) {
    const isPreferred = term.key === 'preference';
    for (const requirement of term.get('matchExpressions').items) {
      checkRequirement(requirement);
      const values = requirement.get('values');
      if (['Gt', 'Lt'].includes(requirement.get('operator').text) && values.items.length !== 1) {
        values.report('values/invalid', 'must have one item when the operator is Gt or Lt');
      }
      if (!isPreferred && term.subject.minor >= 33)
        for (const value of values.items) hasFormat(value, LABEL_VALUE);
    }
    for (const requirement of term.get('matchFields').items) {
      oneOf(requirement.get('key'), ['metadata.name']);
      oneOf(requirement.get('operator'), ['In', 'NotIn']);
      const values = requirement.get('values');
      if (values.items.length !== 1) values.report('values/invalid', 'must have one item');
    }
  },

  'core.v1.PreferredSchedulingTerm': (term) => inRange(term.get('weight'), 1, 100),
  'core.v1.WeightedPodAffinityTerm': (term) => inRange(term.get('weight'), 1, 100),

  'core.v1.PodAffinityTerm'(term) {
    hasFormat(term.get('topologyKey'), QUALIFIED_NAME);
    for (const namespace of term.get('namespaces').items) hasFormat(namespace, DNS_LABEL);
    for (const keys of [term.get('matchLabelKeys'), term.get('mismatchLabelKeys')]) {
      if (!term.get('labelSelector').isSet) forbidden(keys, 'without a labelSelector');
      for (const key of keys.items) hasFormat(key, QUALIFIED_NAME);
    }
  },

  'core.v1.TopologySpreadConstraint'(constraint) {
    inRange(constraint.get('maxSkew'), 1);
    inRange(constraint.get('minDomains'), 1);
    if (constraint.get('whenUnsatisfiable').text === 'ScheduleAnyway') {
      forbidden(constraint.get('minDomains'), 'unless whenUnsatisfiable is DoNotSchedule');
    }
    const keys = constraint.get('matchLabelKeys');
    if (!constraint.get('labelSelector').isSet) forbidden(keys, 'without a labelSelector');
    for (const key of keys.items) hasFormat(key, QUALIFIED_NAME);
  },

  'scheduling.v1.PriorityClass'(priorityClass) {
    const name = priorityClass.at('metadata', 'name');
    if (SYSTEM_PRIORITY_CLASSES.includes(name.text)) return;
    if (name.text.startsWith('system-')) name.report('values/invalid', 'cannot start with "system-"');
    inRange(priorityClass.get('value'), -(2 ** 31), HIGHEST_USER_PRIORITY);
  },
};
