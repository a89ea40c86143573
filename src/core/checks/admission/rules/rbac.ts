import type { Field } from '../field.js';
import { DNS_SUBDOMAIN, PATH_SEGMENT } from '../formats.js';
import { forbidden, hasFormat, oneOf, type Rules, required } from './assertions.js';

const RBAC_GROUP = 'rbac.authorization.k8s.io';

function isClusterWide({ subject }: Field): boolean {
  return subject.node.kind.startsWith('Cluster');
}

export const RBAC_RULES: Rules = {
  'rbac.v1.PolicyRule'(rule) {
    const urls = rule.get('nonResourceURLs');
    if (!urls.isSet) {
      required(rule.get('apiGroups'), 'in a rule for resources, with "" for the core group');
      required(rule.get('resources'));
    } else if (!isClusterWide(rule)) {
      forbidden(urls, 'in a Role, but only in a ClusterRole');
    } else if (['apiGroups', 'resources', 'resourceNames'].some((name) => rule.get(name).isSet)) {
      urls.report('values/conflict', 'cannot be in one rule with resources', 'Split the rule in two.');
    }
  },

  'rbac.v1.AggregationRule': (rule) => required(rule.get('clusterRoleSelectors')),

  'rbac.v1.RoleRef'(role) {
    oneOf(role.get('apiGroup'), [RBAC_GROUP]);
    oneOf(role.get('kind'), isClusterWide(role) ? ['ClusterRole'] : ['Role', 'ClusterRole']);
    hasFormat(role.get('name'), PATH_SEGMENT);
  },

  'rbac.v1.Subject'(subject) {
    const kind = subject.get('kind');
    oneOf(kind, ['ServiceAccount', 'User', 'Group']);
    if (kind.text !== 'ServiceAccount') {
      oneOf(subject.get('apiGroup'), [RBAC_GROUP]);
      return;
    }
    hasFormat(subject.get('name'), DNS_SUBDOMAIN);
    forbidden(subject.get('apiGroup'), 'for a ServiceAccount');
    if (isClusterWide(subject))
      required(subject.get('namespace'), 'for a ServiceAccount in a ClusterRoleBinding');
  },
};
