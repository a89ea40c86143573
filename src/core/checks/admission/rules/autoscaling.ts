import type { Field } from '../field.js';
import { DNS_LABEL, PATH_SEGMENT, quantityOf } from '../formats.js';
import { exactlyOne, hasFormat, inRange, oneOf, type Rules, required, requiredOnlyIf } from './assertions.js';

/** The field that each type of metric is described in. */
const METRIC_SOURCES = {
  Resource: 'resource',
  ContainerResource: 'containerResource',
  Pods: 'pods',
  Object: 'object',
  External: 'external',
};

function checkReplicas(spec: Field): void {
  const least = spec.get('minReplicas');
  const metrics = spec.get('metrics').each('type');
  if (least.number === 0 && metrics.some(({ text }) => text === 'Object' || text === 'External')) {
    least.report(
      'values/range',
      'can be 0 only where the HPAScaleToZero feature gate is on',
      undefined,
      'warning',
    );
  } else {
    inRange(least, 1);
  }
  inRange(spec.get('maxReplicas'), Math.max(least.number ?? 1, 1));
}

function checkReference(reference: Field): void {
  hasFormat(reference.get('kind'), PATH_SEGMENT);
  hasFormat(reference.get('name'), PATH_SEGMENT);
  const isTarget =
    reference.key === 'scaleTargetRef' && reference.get('kind').text !== 'ReplicationController';
  const apiVersion = reference.get('apiVersion');
  if (isTarget && reference.subject.minor >= 34 && !/^[^/]+\/[^/]*$/.test(apiVersion.text)) {
    apiVersion.report('values/invalid', 'must name a group and a version, such as apps/v1');
  }
}

function checkResourceMetric(source: Field): void {
  hasFormat(source.get('container'), DNS_LABEL);
  exactlyOne(source.get('target'), ['averageUtilization', 'averageValue']);
}

export const AUTOSCALING_RULES: Rules = {
  'autoscaling.v1.HorizontalPodAutoscalerSpec'(spec) {
    checkReplicas(spec);
    inRange(spec.get('targetCPUUtilizationPercentage'), 1);
  },

  'autoscaling.v2.HorizontalPodAutoscalerSpec': checkReplicas,
  'autoscaling.v1.CrossVersionObjectReference': checkReference,
  'autoscaling.v2.CrossVersionObjectReference': checkReference,

  'autoscaling.v2.MetricSpec'(metric) {
    const type = metric.get('type');
    oneOf(type, Object.keys(METRIC_SOURCES));
    if (!Object.hasOwn(METRIC_SOURCES, type.text)) return;
    for (const [name, source] of Object.entries(METRIC_SOURCES)) {
      requiredOnlyIf(metric.get(source), type.text === name, `type is ${name}`);
    }
  },

  'autoscaling.v2.ResourceMetricSource': checkResourceMetric,
  'autoscaling.v2.ContainerResourceMetricSource': checkResourceMetric,
  'autoscaling.v2.PodsMetricSource': (source) => required(source.at('target', 'averageValue')),
  'autoscaling.v2.ExternalMetricSource': (source) =>
    exactlyOne(source.get('target'), ['value', 'averageValue']),

  'autoscaling.v2.ObjectMetricSource'(source) {
    if (!source.at('target', 'averageValue').isSet)
      required(source.at('target', 'value'), 'without averageValue');
  },

  'autoscaling.v2.MetricIdentifier': (metric) => hasFormat(metric.get('name'), PATH_SEGMENT),

  'autoscaling.v2.MetricTarget'(target) {
    oneOf(target.get('type'), ['Utilization', 'Value', 'AverageValue']);
    inRange(target.get('averageUtilization'), 1);
    for (const amount of [target.get('value'), target.get('averageValue')]) {
      if ((quantityOf(amount.value) ?? 1n) <= 0n) amount.report('values/range', 'must be above zero');
    }
  },

  'autoscaling.v2.HPAScalingRules'(rules) {
    inRange(rules.get('stabilizationWindowSeconds'), 0, 3600);
    oneOf(rules.get('selectPolicy'), ['Max', 'Min', 'Disabled']);
    // Only policies that are left out take the defaults.
    if (Array.isArray(rules.get('policies').value)) required(rules.get('policies'));
  },

  'autoscaling.v2.HPAScalingPolicy'(policy) {
    oneOf(policy.get('type'), ['Pods', 'Percent']);
    inRange(policy.get('value'), 1);
    inRange(policy.get('periodSeconds'), 1, 1800);
  },
};
