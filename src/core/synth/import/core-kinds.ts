import { type DataMap, listAt, stringAt } from '../../objects/data.js';
import type { Kind, ModulePlan } from './module.js';
import { coreTypeName } from './names.js';
import { SchemaSimplifier } from './schema.js';

/** A cluster's document also has its CRDs, under reversed group names such as `io.k8s.sigs`. */
const BUILT_IN = /^io\.k8s\.(api|apimachinery|apiextensions-apiserver|kube-aggregator)\.[\w.-]*\.([A-Z]\w*)$/;
/** Other groups also have an `Event` or a `Subject`, but people usually mean those of these groups. */
const KEEPS_PLAIN_NAMES = /\.api\.(core|rbac)\./;
/** The document calls these strings, but they take numbers too. */
const UNIONS = new Set(['IntOrString', 'Quantity']);

/** The module `k8s`, from the `definitions` of an OpenAPI 2 document. */
export function planCoreModule(all: DataMap, classPrefix = 'Kube'): ModulePlan {
  const names = uniqueNames(Object.keys(all).filter((key) => BUILT_IN.test(key)));
  const simplifier = new SchemaSimplifier({ references: names });
  const plan: ModulePlan = {
    name: 'k8s',
    kinds: [],
    definitions: simplifier.definitions,
    exactKeys: simplifier.exactKeys,
  };
  for (const [key, name] of names) {
    const type = typeOf(all[key]);
    if (type) {
      const className = classPrefix + name;
      const schema = simplifier.simplifyKind(all[key], className);
      plan.kinds.push({ className, ...type, schema });
      // An embedded kind, such as a StatefulSet's claim template, is given as that kind's props.
      plan.definitions[name] = { $ref: `#/definitions/${className}Props` };
      plan.definitions[`${className}Props`] = schema;
    } else {
      const schema = UNIONS.has(name) ? { anyOf: [{ type: 'string' }, { type: 'number' }] } : all[key];
      plan.definitions[name] = simplifier.simplify(schema, name);
    }
  }
  return plan;
}

/** Where two groups have different types of one name, the later one's starts with its group. */
function uniqueNames(keys: readonly string[]): Map<string, string> {
  const names = new Map<string, string>();
  const taken = new Set<string>();
  const rank = (key: string): number => (KEEPS_PLAIN_NAMES.test(key) ? 0 : 1);
  for (const key of keys.toSorted((a, b) => rank(a) - rank(b))) {
    const [group = '', version = '', base = ''] = key.split('.').slice(-3);
    const plain = coreTypeName(base, /^v\d/.test(version) ? version : 'v1');
    const name = taken.has(plain) ? coreTypeName(group, 'v1') + plain : plain;
    taken.add(name);
    names.set(key, name);
  }
  return names;
}

/** Options such as `DeleteOptions` list every group, and are no kinds. */
function typeOf(definition: unknown): Pick<Kind, 'apiVersion' | 'kind'> | undefined {
  const [type, another] = listAt(definition, ['x-kubernetes-group-version-kind']);
  const [group, version, kind] = ['group', 'version', 'kind'].map((field) => stringAt(type, [field]));
  const hasMetadata = stringAt(definition, ['properties', 'metadata', '$ref']) !== undefined;
  if (another || !version || !kind || !hasMetadata) return undefined;
  return { apiVersion: group ? `${group}/${version}` : version, kind };
}
