/** Requests, limits, LimitRanges and ResourceQuotas. */
import { didYouMean } from '../../../objects/suggest.js';
import type { Field } from '../field.js';
import { QUALIFIED_NAME, quantityOf } from '../formats.js';
import { forbidden, keyHasFormat, oneOf, type Rules, required, unique } from './assertions.js';

const ONE = 10n ** 9n;
const BYTE_UNITS = ['1', '1k', '1M', '1G', '1T', '1P', '1E', '1Ki', '1Mi', '1Gi', '1Ti', '1Pi', '1Ei'];
const CONTAINER_RESOURCES = ['cpu', 'memory', 'ephemeral-storage'];
const REQUESTS_AND_LIMITS = CONTAINER_RESOURCES.flatMap((name) => [`limits.${name}`, `requests.${name}`]);
const COUNTED_RESOURCES = [
  'configmaps',
  'persistentvolumeclaims',
  'pods',
  'replicationcontrollers',
  'resourcequotas',
  'secrets',
  'services',
  'services.loadbalancers',
  'services.nodeports',
];
const QUOTA_RESOURCES = [
  ...CONTAINER_RESOURCES,
  ...REQUESTS_AND_LIMITS,
  ...COUNTED_RESOURCES,
  'requests.storage',
];

function isExtended(name: string): boolean {
  return name.includes('/') && !name.includes('kubernetes.io/') && !name.startsWith('requests.');
}

function checkResourceName(resource: Field, standardNames: readonly string[]): void {
  const { name } = resource;
  if (name.includes('/')) {
    keyHasFormat(resource, QUALIFIED_NAME);
  } else if (!standardNames.includes(name) && !/^(requests\.)?hugepages-/.test(name)) {
    const next = didYouMean(name, standardNames) ?? 'Use a name such as cpu or memory, or one with a domain.';
    resource.report('values/invalid', 'is not a known resource', next);
  }
}

function checkResourceList(list: Field, standardNames: readonly string[]): void {
  for (const resource of list.entries) {
    const { name } = resource;
    checkResourceName(resource, standardNames);
    const amount = quantityOf(resource.value) ?? 0n;
    if (amount < 0n) resource.report('values/range', 'cannot be negative');
    if ((isExtended(name) || COUNTED_RESOURCES.includes(name)) && amount % ONE !== 0n) {
      resource.report('values/invalid', 'must be a whole number');
    }
  }
}

/** Reports each resource of `lower` that is above the same one of `upper`. */
function checkOrder(lower: Field, upper: Field): void {
  for (const resource of lower.entries) {
    const bound = upper.get(resource.name);
    const [amount, most] = [quantityOf(resource.value), quantityOf(bound.value)];
    if (amount === undefined || most === undefined || amount <= most) continue;
    const problem = `is ${resource.value}, which is above the ${bound.value} under ${upper.name}`;
    resource.report('values/range', problem, 'Lower the one or raise the other.');
  }
}

export const RESOURCE_RULES: Rules = {
  'core.v1.ResourceRequirements'(resources) {
    const [requests, limits] = [resources.get('requests'), resources.get('limits')];
    checkResourceList(requests, CONTAINER_RESOURCES);
    checkResourceList(limits, CONTAINER_RESOURCES);
    checkOrder(requests, limits);
    for (const request of requests.entries) {
      if (!isExtended(request.name) && !request.name.startsWith('hugepages-')) continue;
      const limit = limits.get(request.name);
      if (limit.value === undefined) required(limit, 'for a resource that cannot be overcommitted');
      else if ((quantityOf(request.value) ?? 0n) < (quantityOf(limit.value) ?? 0n)) {
        request.report('values/range', 'must equal its limit, because this resource cannot be overcommitted');
      }
    }
  },

  'core.v1.ResourceFieldSelector'(selector) {
    const resource = selector.get('resource');
    if (!/^(limits|requests)\.hugepages-/.test(resource.text)) oneOf(resource, REQUESTS_AND_LIMITS);
    const divisor = selector.get('divisor');
    const amount = quantityOf(divisor.value);
    const units = resource.text.endsWith('.cpu') ? ['1m', '1'] : BYTE_UNITS;
    if (amount && !units.some((unit) => quantityOf(unit) === amount)) {
      divisor.report('values/invalid', `must be one of ${units.join(', ')}`);
    }
  },

  'core.v1.ResourceQuotaSpec': (spec) => checkResourceList(spec.get('hard'), QUOTA_RESOURCES),

  'core.v1.LimitRangeSpec': (spec) => unique(spec.get('limits').each('type')),

  'core.v1.LimitRangeItem'(item) {
    const type = item.get('type');
    if (!type.text.includes('/')) oneOf(type, ['Container', 'Pod', 'PersistentVolumeClaim']);
    const ascending = ['min', 'defaultRequest', 'default', 'max'].map((name) => item.get(name));
    for (const [index, lower] of ascending.entries()) {
      for (const upper of ascending.slice(index + 1)) checkOrder(lower, upper);
    }
    for (const list of [...ascending, item.get('maxLimitRequestRatio')]) {
      const isForPods = type.text === 'Container' || type.text === 'Pod';
      const names = isForPods ? CONTAINER_RESOURCES : [...QUOTA_RESOURCES, 'storage'];
      for (const resource of list.entries) checkResourceName(resource, names);
      if (type.text === 'Pod' && list.name.startsWith('default') && list.entries.length > 0) {
        forbidden(list, 'when type is Pod');
      }
    }
    const hasStorage = ['min', 'max'].some((name) => item.at(name, 'storage').value !== undefined);
    if (type.text === 'PersistentVolumeClaim' && !hasStorage) {
      item.report('values/required', 'needs min.storage or max.storage');
    }
  },
};
