import { compileCue } from '../../cue/compile.js';
import type { CueProgram } from '../../cue/types.js';
import { getOwn, isMap, stringAt, valueAt } from '../../objects/data.js';
import { groupOf, nameOf, originOf, type SourcedObject } from '../../objects/object.js';
import { OAM_GROUP } from '../application/model.js';
import type { Definition, DefinitionEntry, DefinitionKind } from './definition.js';
import { sharedPackage } from './shared-packages.js';

const KINDS: Readonly<Record<string, DefinitionKind>> = {
  ComponentDefinition: 'component',
  WorkloadDefinition: 'component',
  TraitDefinition: 'trait',
  PolicyDefinition: 'policy',
};

/** Where the template has stood, newest first. */
const TEMPLATE_PATHS = [
  ['spec', 'schematic', 'cue', 'template'],
  ['spec', 'extension', 'template'],
];

/** The entries for those objects that are definitions. */
export function entriesOfObjects(
  objects: readonly SourcedObject[],
  source: DefinitionEntry['source'],
): DefinitionEntry[] {
  return objects.flatMap((sourced) => {
    const { object, origin } = sourced;
    const kind = groupOf(object.apiVersion) === OAM_GROUP ? getOwn(KINDS, object.kind) : undefined;
    return kind ? [{ name: nameOf(object), kind, source, origin, parse: () => parse(sourced, kind) }] : [];
  });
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
    template: compileTemplate(sourced),
  };
}

function compileTemplate(sourced: SourcedObject): CueProgram | undefined {
  for (const path of TEMPLATE_PATHS) {
    const text = stringAt(sourced.object, path);
    if (text === undefined) continue;
    const { file = `${sourced.object.kind}/${nameOf(sourced.object)}`, line } = originOf(sourced, path);
    // Formatters indent a block scalar two columns past its key, which lies two columns per level in.
    const offset = line === undefined ? undefined : { line, indent: 2 * path.length };
    return compileCue(text, { file, offset, packages: sharedPackage });
  }
  return undefined;
}
