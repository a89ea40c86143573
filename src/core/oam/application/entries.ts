import type { Field } from './field.js';
import type { Links, Usage } from './model.js';

export const LINK_KEYS = ['dependsOn', 'inputs', 'outputs'];

/** v1alpha2 has other names for the two fields. */
export function readUsage(entry: Field, typeKey = 'type', propertiesKey = 'properties'): Usage {
  const properties = entry.get(propertiesKey);
  return {
    type: entry.get(typeKey).requiredText(),
    properties: properties.map(),
    locate: entry.locate,
    locateProperty: properties.locate,
  };
}

/** The entries of a `traits` list, which may have `otherKeys` beside the type and its properties. */
export function traitEntries(list: Field, typeKey: string, ...otherKeys: string[]): Field[] {
  return list.maps([typeKey, 'properties', ...otherKeys], (item) => item.ownedByName('trait', typeKey));
}

export function readLinks(entry: Field): Links {
  const inputs = entry.get('inputs').maps(['from', 'parameterKey']);
  const outputs = entry.get('outputs').maps(['name', 'valueFrom']);
  return {
    dependsOn: entry.get('dependsOn').texts(),
    inputs: inputs.map((input) => ({
      from: input.get('from').requiredText(),
      parameterKey: input.get('parameterKey').text() || undefined,
      locate: input.locate,
    })),
    outputs: outputs.map((output) => ({
      name: output.get('name').requiredText(),
      valueFrom: output.get('valueFrom').requiredText(),
      locate: output.locate,
    })),
  };
}
