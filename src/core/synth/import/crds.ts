import { listAt, stringAt, valueAt } from '../../objects/data.js';
import { UserError } from '../../objects/errors.js';
import type { SourcedObject } from '../../objects/object.js';
import { type Kind, METADATA_TYPE, type ModulePlan } from './module.js';
import { typeName, versionedTypeName } from './names.js';
import { SchemaFitter } from './schema.js';

/** The API server's own rules. These names become file and class names. */
const GROUP = /^[a-z\d]([a-z\d.-]*[a-z\d])?$/;
const KIND_OR_VERSION = /^[A-Za-z][A-Za-z\d-]*$/;

type UnfittedKind = Omit<Kind, 'schema'> & { schema: unknown };

/** A module for each API group. */
export function planCrdModules(crds: readonly SourcedObject[], classPrefix = ''): ModulePlan[] {
  const metadata = { $ref: `#/definitions/${METADATA_TYPE}` };
  return Array.from(kindsByGroup(crds, classPrefix), ([name, unfitted]) => {
    const fitter = new SchemaFitter({ taken: unfitted.map(({ className }) => className) });
    const kinds = unfitted.map((kind) => ({
      ...kind,
      schema: fitter.fitKind(kind.schema, kind.className, metadata),
    }));
    return { name, kinds, definitions: {} };
  });
}

/** A kind's first version has the plain name, and later ones a suffix. */
function kindsByGroup(crds: readonly SourcedObject[], classPrefix: string): Map<string, UnfittedKind[]> {
  const groups = new Map<string, UnfittedKind[]>();
  for (const crd of crds) {
    const group = checkedName(crd, valueAt(crd.object, ['spec', 'group']), 'group', GROUP);
    const kind = checkedName(crd, valueAt(crd.object, ['spec', 'names', 'kind']), 'kind', KIND_OR_VERSION);
    const kinds = groups.get(group) ?? [];
    groups.set(group, kinds);
    for (const { version, schema } of versionsOf(crd)) {
      const apiVersion = `${group}/${version}`;
      const siblings = kinds.filter((other) => other.kind === kind);
      if (siblings.some((other) => other.apiVersion === apiVersion)) continue;
      const name = siblings.length > 0 ? versionedTypeName(kind, version) : typeName(kind);
      kinds.push({ className: typeName(classPrefix + name), apiVersion, kind, schema });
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
