import { type DataMap, isMap, valueAt } from '../../objects/data.js';
import type { Definition } from '../definitions/definition.js';

/** The definition may supply these references when the properties leave them out. */
const REFERENCES = ['providerRef', 'writeConnectionSecretToRef', 'gitCredentialsSecretReference'];
/** These properties configure the Terraform controller. They are not variables of the module. */
const CONTROLLER_FIELDS = [...REFERENCES, 'customRegion', 'forceDelete'];
export const SPEC_FIELDS = [...CONTROLLER_FIELDS, 'backend', 'deleteResource', 'inlineCredentials'];

export function terraformOf(definition: Definition): DataMap | undefined {
  const terraform = valueAt(definition.spec, ['schematic', 'terraform']);
  return isMap(terraform) ? terraform : undefined;
}

/** The Configuration that a Terraform controller runs. */
export function terraformConfiguration(
  definition: Definition,
  properties: DataMap,
  namespace: string,
): DataMap {
  const terraform = terraformOf(definition) ?? {};
  const spec = { ...moduleOf(terraform), ...pick(terraform, REFERENCES), ...pick(properties, SPEC_FIELDS) };
  if (isMap(spec.writeConnectionSecretToRef)) {
    spec.writeConnectionSecretToRef = { namespace, ...spec.writeConnectionSecretToRef };
  }
  const variables = Object.entries(properties).filter(([key]) => !CONTROLLER_FIELDS.includes(key));
  const annotations = Object.entries(definition.annotations).filter(([key]) => !key.includes('last-applied'));
  return {
    apiVersion: 'terraform.core.oam.dev/v1beta2',
    kind: 'Configuration',
    metadata: { annotations: Object.fromEntries(annotations) },
    spec: { ...spec, variable: Object.fromEntries(variables) },
  };
}

function moduleOf(terraform: DataMap): DataMap {
  const { type = 'hcl', configuration } = terraform;
  if (type === 'remote') return { remote: configuration, ...pick(terraform, ['path']) };
  return type === 'hcl' ? { hcl: configuration } : {};
}

function pick(map: DataMap, keys: readonly string[]): DataMap {
  return Object.fromEntries(Object.entries(map).filter(([key]) => keys.includes(key)));
}
