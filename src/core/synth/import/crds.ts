import { listAt, stringAt, valueAt } from '../../objects/data.js';
import { UserError } from '../../objects/errors.js';
import type { SourcedObject } from '../../objects/object.js';
import { type Kind, METADATA_TYPE, type ModulePlan } from './module.js';
import { typeName, versionSuffix } from './names.js';
import { SchemaFitter } from './schema.js';

/** The API server's own rules. These names become file and class names. */
const GROUP = /^[a-z\d]([a-z\d.-]*[a-z\d])?$/;
const KIND_OR_VERSION = /^[A-Za-z][A-Za-z\d-]*$/;

/** A module for each API group. A kind's first version has the plain name, and later ones a suffix. */
export function planCrdModules(crds: readonly SourcedObject[], classPrefix = ''): ModulePlan[] {
  const modules = new Map<string, { kinds: Kind[]; fitter: SchemaFitter }>();
  for (const crd of crds) {
    const group = checkedName(crd, valueAt(crd.object, ['spec', 'group']), 'group', GROUP);
    const kind = checkedName(crd, valueAt(crd.object, ['spec', 'names', 'kind']), 'kind', KIND_OR_VERSION);
    const module = modules.get(group) ?? { kinds: [], fitter: new SchemaFitter() };
    modules.set(group, module);
    for (const { version, schema } of versionsOf(crd)) {
      const apiVersion = `${group}/${version}`;
      const siblings = module.kinds.filter((other) => other.kind === kind);
      if (siblings.some((other) => other.apiVersion === apiVersion)) continue;
      const className = classPrefix + typeName(kind) + (siblings.length > 0 ? versionSuffix(version) : '');
      const metadata = { $ref: `#/definitions/${METADATA_TYPE}` };
      module.kinds.push({
        className,
        apiVersion,
        kind,
        schema: module.fitter.fitKind(schema, className, metadata),
      });
    }
  }
  return Array.from(modules, ([name, { kinds }]) => ({ name, kinds, definitions: {} }));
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
