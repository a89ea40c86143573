import { getOwn } from '../../objects/data.js';
import { builtInKind, resolveSchema } from '../../openapi/built-in.js';
import { fieldSchema, isInRange, type Schema } from '../../openapi/schema.js';
import type { Check } from '../types.js';
import { Field, type Subject } from './field.js';
import type { Rules } from './rules/assertions.js';
import { AUTOSCALING_RULES } from './rules/autoscaling.js';
import { CONFIG_RULES } from './rules/config.js';
import { CONTAINER_RULES } from './rules/containers.js';
import { EXTENSION_RULES } from './rules/extensions.js';
import { INGRESS_RULES } from './rules/ingress.js';
import { JOB_RULES } from './rules/jobs.js';
import { checkMetadata, SELECTOR_RULES } from './rules/metadata.js';
import { NETWORK_POLICY_RULES } from './rules/network-policy.js';
import { POD_RULES } from './rules/pods.js';
import { RBAC_RULES } from './rules/rbac.js';
import { RESOURCE_RULES } from './rules/resources.js';
import { SCHEDULING_RULES } from './rules/scheduling.js';
import { SERVICE_RULES } from './rules/services.js';
import { STORAGE_RULES } from './rules/storage.js';
import { VOLUME_RULES } from './rules/volumes.js';
import { WORKLOAD_RULES } from './rules/workloads.js';
import { ignoredFields } from './schema/corrections.js';
import { customKindsOf, minorVersionOf } from './target.js';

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

/** Values that fit the schema, and that the API server's own validation refuses all the same. */
export const values: Check = {
  name: 'values',
  codes: {
    'values/required': 'error',
    'values/invalid': 'error',
    'values/range': 'error',
    'values/duplicate': 'error',
    'values/conflict': 'error',
    'values/selector': 'error',
    'values/missing-volume': 'error',
    'values/too-large': 'error',
  },
  predictsServer: true,
  prepare(context) {
    const minor = minorVersionOf(context);
    const customKinds = customKindsOf(context);
    return (node, written) => {
      const { apiVersion, kind } = written;
      const subject: Subject = { node, minor, reports: [] };
      const object = new Field(subject, written);
      const builtIn = builtInKind(apiVersion, kind);
      checkMetadata(object, (builtIn ?? customKinds.find(apiVersion, kind)) !== undefined);
      if (builtIn && isInRange(builtIn, minor)) applyRules(object, builtIn);
      return subject.reports;
    };
  },
};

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
