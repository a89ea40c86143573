import type { GraphNode } from '../../graph/types.js';
import { getOwn, stringAt } from '../../objects/data.js';
import type { Check, CheckContext, ObjectCheck } from '../types.js';
import { Field, type Subject } from './field.js';
import { violationsOf } from './pod-security-levels.js';
import { minorVersionOf } from './target.js';

const ENFORCE = 'pod-security.kubernetes.io/enforce';
const TEMPLATE = ['spec', 'template'];

/** Where each kind has its pod template, by `group/kind`. */
const TEMPLATES: Readonly<Record<string, readonly string[]>> = {
  '/ReplicationController': TEMPLATE,
  'apps/DaemonSet': TEMPLATE,
  'apps/Deployment': TEMPLATE,
  'apps/ReplicaSet': TEMPLATE,
  'apps/StatefulSet': TEMPLATE,
  'batch/CronJob': ['spec', 'jobTemplate', ...TEMPLATE],
  'batch/Job': TEMPLATE,
};

/** Pods that the Pod Security level of their Namespace forbids. */
export const podSecurity: Check = {
  name: 'values',
  codes: { 'values/pod-security': 'error' },
  predictsServer: true,
  prepare: (context) => checkPods(context, 'values/pod-security', { '/Pod': [] }),
};

/** The server takes a workload whose pods it will refuse, so a dry run does not stand in for this check. */
export const workloadPodSecurity: Check = {
  name: 'runtime',
  codes: { 'runtime/pod-security': 'error' },
  prepare: (context) => checkPods(context, 'runtime/pod-security', TEMPLATES),
};

function checkPods(context: CheckContext, code: string, podPaths: typeof TEMPLATES): ObjectCheck {
  const minor = minorVersionOf(context);
  const keyOf = ({ cluster }: GraphNode, namespace: string): string => `${cluster}/${namespace}`;
  const namespaces = context.graph.nodes().filter(({ group, kind }) => group === '' && kind === 'Namespace');
  const labels = new Map(namespaces.map((node) => [keyOf(node, node.name), node.object.metadata.labels]));

  return (node, written) => {
    const path = getOwn(podPaths, `${node.group}/${node.kind}`);
    if (!path || node.live) return [];
    const policy = labels.get(keyOf(node, node.namespace));
    const level = stringAt(policy, [ENFORCE]);
    if (level !== 'baseline' && level !== 'restricted') return [];

    const pinned = /^v1\.(\d+)$/.exec(stringAt(policy, [`${ENFORCE}-version`]) ?? '')?.[1];
    const subject: Subject = { node, minor: Math.min(minor, Number(pinned ?? minor)), reports: [] };
    const reason = `because the Namespace "${node.namespace}" enforces the ${level} Pod Security level`;
    for (const { field, demand } of violationsOf(new Field(subject, written).at(...path), level)) {
      // A mutating webhook may give a workload's pods a setting that their template lacks.
      const severity = field.isSet || node.kind === 'Pod' ? 'error' : 'warning';
      field.report(code, `${demand}, ${reason}`, undefined, severity);
    }
    return subject.reports;
  };
}
