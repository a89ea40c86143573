import type { Field } from '../../oam/application/field.js';
import type { KubeObject } from '../../objects/object.js';

export type Selector = (object: KubeObject) => boolean;

/** What each list of a selector is compared with. */
const CRITERIA: Record<string, (object: KubeObject) => string | undefined> = {
  componentNames: ({ metadata }) => metadata.labels?.['app.oam.dev/component'],
  componentTypes: ({ metadata }) => metadata.labels?.['workload.oam.dev/type'],
  oamTypes: ({ metadata }) => metadata.labels?.['app.oam.dev/resourceType'],
  traitTypes: ({ metadata }) => metadata.labels?.['trait.oam.dev/type'],
  resourceTypes: ({ kind }) => kind,
  resourceNames: ({ metadata }) => metadata.name,
};

/** An object must be in every list that the selector has. */
export function readSelector(selector: Field): Selector {
  selector.withKeys(Object.keys(CRITERIA));
  const tests = Object.entries(CRITERIA).flatMap(([key, valueIn]): Selector[] => {
    const list = selector.get(key);
    const accepted = new Set<string | undefined>(key === 'oamTypes' ? oamTypesIn(list) : list.texts());
    return accepted.size > 0 ? [(object) => accepted.has(valueIn(object))] : [];
  });
  if (tests.length === 0) {
    // In KubeVela such a selector matches nothing, so a rule that is meant to protect an object would not protect it.
    selector.reject('selects nothing', `Give it one of ${Object.keys(CRITERIA).join(', ')}.`);
  }
  return (object) => tests.length > 0 && tests.every((test) => test(object));
}

/** KubeVela's help says COMPONENT where its label says WORKLOAD. */
function oamTypesIn(list: Field): string[] {
  const types = list.items().flatMap((item) => item.oneOf(['WORKLOAD', 'COMPONENT', 'TRAIT']) ?? []);
  return types.map((type) => (type === 'COMPONENT' ? 'WORKLOAD' : type));
}
