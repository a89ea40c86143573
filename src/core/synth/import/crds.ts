import { groupBy, uniqueBy } from '../../objects/collections.js';
import { listAt, stringAt, valueAt } from '../../objects/data.js';
import { UserError } from '../../objects/errors.js';
import { stringifyJson } from '../../objects/json.js';
import type { SourcedObject } from '../../objects/object.js';
import { METADATA_TYPE, type ModulePlan, RESERVED_NAMES } from './module.js';
import { typeName, versionedTypeName } from './names.js';
import { SchemaSimplifier } from './schema.js';

/** The API server's own rules. These names become file and class names. */
const GROUP = /^[a-z\d]([a-z\d.-]*[a-z\d])?$/;
const KIND_OR_VERSION = /^[A-Za-z][A-Za-z\d-]*$/;

interface CrdVersion {
  group: string;
  kind: string;
  version: string;
  schema: unknown;
}

/** A module for each API group. Of a version that is given twice, the first counts. */
export function planCrdModules(crds: readonly SourcedObject[], classPrefix = ''): ModulePlan[] {
  const all = uniqueBy(crds.flatMap(versionsOf), ({ group, kind, version }) => `${group}/${version}/${kind}`);
  const byGroup = groupBy(all, ({ group }) => group);
  return Array.from(byGroup, ([group, versions]) => planModule(group, versions, classPrefix));
}

function planModule(group: string, versions: readonly CrdVersion[], classPrefix: string): ModulePlan {
  const taken = new Set(RESERVED_NAMES);
  const named = versions.map((each) => ({ ...each, className: takeClassName(each, classPrefix, taken) }));
  const simplifier = new SchemaSimplifier({ taken: [...taken] });
  const kinds = named.map(({ className, kind, version, schema }) => ({
    className,
    apiVersion: `${group}/${version}`,
    kind,
    schema: simplifier.simplifyKind(schema, className, { $ref: `#/definitions/${METADATA_TYPE}` }),
  }));
  return { name: group, kinds, definitions: simplifier.definitions, exactKeys: simplifier.exactKeys };
}

/** The kind's name if that is free, as it is for its first version, and otherwise one with the version. */
function takeClassName({ kind, version }: CrdVersion, prefix: string, taken: Set<string>): string {
  const versioned = typeName(prefix + versionedTypeName(kind, version));
  let name = typeName(prefix + typeName(kind));
  for (let attempt = 1; taken.has(name) || taken.has(`${name}Props`); attempt++) {
    name = attempt === 1 ? versioned : `${versioned}Kind${attempt}`;
  }
  taken.add(name).add(`${name}Props`);
  return name;
}

/** A CRD of `apiextensions.k8s.io/v1beta1` may have one `version`, and one schema for all. */
function versionsOf(crd: SourcedObject): CrdVersion[] {
  const { spec } = crd.object;
  const group = checkedName(crd, valueAt(spec, ['group']), 'group', GROUP);
  const kind = checkedName(crd, valueAt(spec, ['names', 'kind']), 'kind', KIND_OR_VERSION);
  const listed = listAt(spec, ['versions']);
  const versions = listed.length > 0 ? listed : [{ name: stringAt(spec, ['version']) }];
  return versions.map((entry) => ({
    group,
    kind,
    version: checkedName(crd, valueAt(entry, ['name']), 'version', KIND_OR_VERSION),
    schema: valueAt(entry, ['schema', 'openAPIV3Schema']) ?? valueAt(spec, ['validation', 'openAPIV3Schema']),
  }));
}

function checkedName(crd: SourcedObject, value: unknown, what: string, form: RegExp): string {
  if (typeof value === 'string' && form.test(value)) return value;
  const fault = value === undefined ? `has no ${what}` : `has the invalid ${what} ${stringifyJson(value)}`;
  throw new UserError(`The CRD ${crd.object.metadata.name} ${fault}.`, {
    code: 'import/invalid-crd',
    at: crd.origin,
    next: 'Correct the CRD; a cluster would refuse it too.',
  });
}
