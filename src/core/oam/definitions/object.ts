import { compileCue } from '../../cue/compile.js';
import type { CueProgram } from '../../cue/types.js';
import { getOwn, isMap, stringAt, valueAt } from '../../objects/data.js';
import { groupOf, nameOf, originOf, type SourcedObject } from '../../objects/object.js';
import { OAM_GROUP } from '../application/model.js';
import {
  type Definition,
  type DefinitionEntry,
  type DefinitionKind,
  REVISION_ANNOTATION,
} from './definition.js';
import { packagesFor } from './shared-packages.js';

const KINDS: Readonly<Record<string, DefinitionKind>> = {
  ComponentDefinition: 'component',
  WorkloadDefinition: 'component',
  TraitDefinition: 'trait',
  PolicyDefinition: 'policy',
  WorkflowStepDefinition: 'workflow-step',
};

/** The fields in which KubeVela's versions have kept the template, newest first. */
const TEMPLATE_PATHS = [
  ['spec', 'schematic', 'cue', 'template'],
  ['spec', 'extension', 'template'],
];

/** The entries for those objects that are definitions, or revisions of one. */
export function entriesOfObjects(
  objects: readonly SourcedObject[],
  source: DefinitionEntry['source'],
): DefinitionEntry[] {
  return objects.flatMap((sourced) => {
    const { object, origin } = sourced;
    if (groupOf(object.apiVersion) !== OAM_GROUP) return [];
    if (object.kind === 'DefinitionRevision') return entriesOfRevision(sourced, source);
    const kind = getOwn(KINDS, object.kind);
    if (!kind) return [];
    const version =
      stringAt(object, ['spec', 'version']) ||
      stringAt(object, ['metadata', 'annotations', REVISION_ANNOTATION]);
    return [{ name: nameOf(object), kind, version, source, origin, parse: () => parse(sourced, kind) }];
  });
}

/** The revision `worker-v2` holds a copy of the definition `worker`, under a key such as `componentDefinition`. */
function entriesOfRevision(revision: SourcedObject, source: DefinitionEntry['source']): DefinitionEntry[] {
  const { object, origin } = revision;
  const key = `${stringAt(object, ['spec', 'definitionType'])}Definition`;
  const field = key.charAt(0).toLowerCase() + key.slice(1);
  const kind = getOwn(KINDS, key);
  const copy = valueAt(object, ['spec', field]);
  const [, name, version] = /^(.+)-v(\d.*)$/.exec(nameOf(object)) ?? [];
  if (!kind || !name || !isMap(copy)) return [];
  const definition: SourcedObject = {
    object: { ...copy, apiVersion: object.apiVersion, kind: key, metadata: { name } },
    origin,
    locate: (path) => originOf(revision, ['spec', field, ...path]),
  };
  return [{ name, kind, version, isRevision: true, source, origin, parse: () => parse(definition, kind) }];
}

function parse(sourced: SourcedObject, kind: DefinitionKind): Definition {
  const { object, origin } = sourced;
  const annotations = valueAt(object, ['metadata', 'annotations']);
  return {
    name: nameOf(object),
    kind,
    origin,
    description: stringAt(annotations, ['definition.oam.dev/description']) ?? '',
    annotations: isMap(annotations) ? annotations : {},
    spec: isMap(object.spec) ? object.spec : {},
    template: compileTemplate(sourced, kind),
  };
}

function compileTemplate(sourced: SourcedObject, kind: DefinitionKind): CueProgram | undefined {
  for (const path of TEMPLATE_PATHS) {
    const text = stringAt(sourced.object, path);
    if (text === undefined) continue;
    const { file = `${sourced.object.kind}/${nameOf(sourced.object)}`, line } = originOf(sourced, path);
    // Formatters indent a block scalar two columns past its key, which lies two columns per level in.
    const offset = line === undefined ? undefined : { line, indent: 2 * path.length };
    return compileCue(text, { file, offset, packages: packagesFor(kind) });
  }
  return undefined;
}
