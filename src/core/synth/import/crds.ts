import { listAt, stringAt, valueAt } from '../../objects/data.js';
import { UserError } from '../../objects/errors.js';
import type { SourcedObject } from '../../objects/object.js';
import { METADATA_TYPE, type ModulePlan, RESERVED_NAMES } from './module.js';
import { typeName, versionedTypeName } from './names.js';
import { SchemaFitter } from './schema.js';

/** The API server's own rules. These names become file and class names. */
const GROUP = /^[a-z\d]([a-z\d.-]*[a-z\d])?$/;
const KIND_OR_VERSION = /^[A-Za-z][A-Za-z\d-]*$/;

interface CrdVersion {
  kind: string;
  version: string;
  schema: unknown;
}

/** A module for each API group. */
export function planCrdModules(crds: readonly SourcedObject[], classPrefix = ''): ModulePlan[] {
  return Array.from(versionsByGroup(crds), ([group, versions]) => planModule(group, versions, classPrefix));
}

function planModule(group: string, versions: readonly CrdVersion[], classPrefix: string): ModulePlan {
  const taken = new Set(RESERVED_NAMES);
  const named = versions.map((each) => ({ ...each, className: takeClassName(each, classPrefix, taken) }));
  const fitter = new SchemaFitter({ taken: [...taken] });
  const kinds = named.map(({ className, kind, version, schema }) => ({
    className,
    apiVersion: `${group}/${version}`,
    kind,
    schema: fitter.fitKind(schema, className, { $ref: `#/definitions/${METADATA_TYPE}` }),
  }));
  return { name: group, kinds, definitions: {} };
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

/** Of a version that is given twice, the first counts. */
function versionsByGroup(crds: readonly SourcedObject[]): Map<string, CrdVersion[]> {
  const groups = new Map<string, CrdVersion[]>();
  for (const crd of crds) {
    const group = checkedName(crd, valueAt(crd.object, ['spec', 'group']), 'group', GROUP);
    const kind = checkedName(crd, valueAt(crd.object, ['spec', 'names', 'kind']), 'kind', KIND_OR_VERSION);
    const versions = groups.get(group) ?? [];
    groups.set(group, versions);
    for (const { version, schema } of versionsOf(crd)) {
      const isKnown = versions.some((other) => other.kind === kind && other.version === version);
      if (!isKnown) versions.push({ kind, version, schema });
    }
  }
  return groups;
}

/** A CRD of `apiextensions.k8s.io/v1beta1` may have one `version`, and one schema for all. */
function versionsOf(crd: SourcedObject): { version: string; schema: unknown }[] {
  const { spec } = crd.object;
  const listed = listAt(spec, ['versions']);
  const versions = listed.length > 0 ? listed : [{ name: stringAt(spec, ['version']) }];
  return versions.map((entry) => ({
    version: checkedName(crd, valueAt(entry, ['name']), 'version', KIND_OR_VERSION),
    schema: valueAt(entry, ['schema', 'openAPIV3Schema']) ?? valueAt(spec, ['validation', 'openAPIV3Schema']),
  }));
}

function checkedName(crd: SourcedObject, value: unknown, what: string, form: RegExp): string {
  if (typeof value === 'string' && form.test(value)) return value;
  const fault = value === undefined ? `has no ${what}` : `has the invalid ${what} ${JSON.stringify(value)}`;
  throw new UserError(`The CRD ${crd.object.metadata.name} ${fault}.`, {
    code: 'import/invalid-crd',
    at: crd.origin,
    next: 'Correct the CRD; a cluster would refuse it too.',
  });
}
