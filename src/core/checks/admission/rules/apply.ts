import { getOwn } from '../../../objects/data.js';
import { resolveSchema } from '../../../openapi/built-in.js';
import { fieldSchema, type Schema } from '../../../openapi/schema.js';
import type { Field } from '../field.js';
import { ignoredFields } from '../schema/corrections.js';
import type { Rules } from './assertions.js';
import { AUTOSCALING_RULES } from './autoscaling.js';
import { CONFIG_RULES } from './config.js';
import { CONTAINER_RULES } from './containers.js';
import { EXTENSION_RULES } from './extensions.js';
import { INGRESS_RULES } from './ingress.js';
import { JOB_RULES } from './jobs.js';
import { checkMetadata, SELECTOR_RULES } from './metadata.js';
import { NETWORK_POLICY_RULES } from './network-policy.js';
import { POD_RULES } from './pods.js';
import { RBAC_RULES } from './rbac.js';
import { RESOURCE_RULES } from './resources.js';
import { SCHEDULING_RULES } from './scheduling.js';
import { SERVICE_RULES } from './services.js';
import { STORAGE_RULES } from './storage.js';
import { VOLUME_RULES } from './volumes.js';
import { WORKLOAD_RULES } from './workloads.js';

const RULES: Rules = {
  ...AUTOSCALING_RULES,
  ...CONFIG_RULES,
  ...CONTAINER_RULES,
  ...EXTENSION_RULES,
  ...INGRESS_RULES,
  ...JOB_RULES,
  ...NETWORK_POLICY_RULES,
  ...POD_RULES,
  ...RBAC_RULES,
  ...RESOURCE_RULES,
  ...SCHEDULING_RULES,
  ...SELECTOR_RULES,
  ...SERVICE_RULES,
  ...STORAGE_RULES,
  ...VOLUME_RULES,
  ...WORKLOAD_RULES,
};

/** `schema` is that of a built-in kind. Without one, only the metadata is checked. */
export function checkValues(object: Field, isKnownKind: boolean, schema?: Schema): void {
  checkMetadata(object, isKnownKind);
  if (schema) applyRules(object, schema);
}

/** Runs the rule of each type wherever the object has a value of that type. */
function applyRules(field: Field, { $ref: type, items }: Schema): void {
  if (items?.$ref) for (const item of field.items) applyRules(item, items);
  // The schema check reports a value that is not a map.
  if (type === undefined || typeof field.value !== 'object' || Array.isArray(field.value)) return;
  getOwn(RULES, type)?.(field);
  const schema = resolveSchema({ $ref: type });
  for (const entry of field.entries) {
    if (typeof entry.value !== 'object' || entry.value === null) continue;
    const known = fieldSchema(schema, entry.name);
    if (known && !ignoredFields(type).includes(entry.name)) applyRules(entry, known);
  }
}
