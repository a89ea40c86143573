import { type DataMap, describeType, isMap } from '../../objects/data.js';
import { at } from '../places.js';
import { quote, type Report } from '../report.js';
import { strategicMerge } from './strategic-merge.js';

const POD_OVERRIDES = 'pod-overrides';
const CONTAINER_OVERRIDES = 'container-overrides';
const FIXED_IN_POD = ['containers', 'initContainers', 'volumes'];
const FIXED_IN_CONTAINER = ['name', 'image', 'command', 'args', 'ports', 'volumeMounts', 'env'];

interface HasAttributes {
  attributes?: DataMap;
}

export function overridePod(spec: DataMap, { attributes = {} }: HasAttributes): DataMap {
  const overrides = attributes[POD_OVERRIDES];
  return isMap(overrides) && isMap(overrides.spec) ? strategicMerge(spec, overrides.spec) : spec;
}

export function overrideContainer(container: DataMap, { attributes = {} }: HasAttributes): DataMap {
  const overrides = attributes[CONTAINER_OVERRIDES];
  return isMap(overrides) ? strategicMerge(container, overrides) : container;
}

/** Reports forbidden fields in `pod-overrides` and `container-overrides`, and warns where these have no effect. */
export function checkOverrides(
  collection: HasAttributes,
  reach: 'container' | 'pod' | 'none',
  report: Report,
): void {
  const { attributes = {} } = collection;
  const pod = overridesIn(attributes, POD_OVERRIDES, reach !== 'none', report);
  for (const key of Object.keys(pod)) {
    if (key === 'spec') continue;
    const message = `${POD_OVERRIDES} takes only spec, so ${quote(key)} has no effect.`;
    report.warn('not-rendered', {
      message,
      at: at(pod, key, 'key'),
      next: 'Move it under spec, or remove it.',
    });
  }
  refuseFixed(overridesIn(pod, 'spec', true, report), FIXED_IN_POD, POD_OVERRIDES, report);
  const container = overridesIn(attributes, CONTAINER_OVERRIDES, reach === 'container', report);
  refuseFixed(container, FIXED_IN_CONTAINER, CONTAINER_OVERRIDES, report);
}

function overridesIn(collection: DataMap, key: string, applies: boolean, report: Report): DataMap {
  const value = collection[key] ?? undefined;
  if (value === undefined) return {};
  if (!applies) {
    const next = 'Move it to the attributes of a container component.';
    report.warn('not-rendered', { message: `${key} has no effect here.`, at: at(collection, key), next });
  } else if (isMap(value)) {
    return value;
  } else {
    const message = `${key} must be a map, but is ${describeType(value)}.`;
    report.error('wrong-type', {
      message,
      at: at(collection, key),
      next: 'Write each field as `key: value`.',
    });
  }
  return {};
}

function refuseFixed(patch: DataMap, fixed: readonly string[], attribute: string, report: Report): void {
  for (const key of Object.keys(patch)) {
    // A directive at this level would replace or delete the fixed fields.
    if (!fixed.includes(key) && !key.startsWith('$')) continue;
    const next = 'Remove it, and say the same with the fields of the components.';
    report.error('forbidden-override', {
      message: `${attribute} may not set ${key}.`,
      at: at(patch, key, 'key'),
      next,
    });
  }
}
