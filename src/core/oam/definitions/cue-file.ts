import { compileCueSections } from '../../cue/compile.js';
import { concretePart } from '../../cue/concrete-part.js';
import type { CompileOptions, CueSections } from '../../cue/types.js';
import { type DataMap, isMap, stringAt } from '../../objects/data.js';
import { UserError } from '../../objects/errors.js';
import { DEFINITION_KINDS, type Definition, type DefinitionKind, REVISION_ANNOTATION } from './definition.js';
import { packagesFor } from './shared-packages.js';

const TOP_LEVEL_LABEL = /^"?([a-zA-Z\d][\w.-]*)"?[ \t]*:/gm;
const HEADER_TYPE = /\btype"?:[ \t]*"(component|trait|policy|workflow-step|workload|scope)"/g;
const STATES_VERSION = /\bversion"?:\s*"\d|definitionrevision\.oam\.dev/;
/** A header may hold its status templates as plain CUE, which refers to these. */
const HEADER_INPUTS = { context: {}, parameter: {} };

interface Heading {
  name: string;
  /** Absent for the types that Keelson does not render, such as scopes. */
  kind?: DefinitionKind;
}

/**
 * What a `.cue` file defines, or undefined if it is no definition. Most files are recognised without parsing,
 * so a folder of hundreds costs little until one is used.
 */
export function headingOf(text: string, options: CompileOptions): Heading | undefined {
  if (!/\btemplate"?\s*:/.test(text) || typesIn(text).length === 0) return undefined;
  return headingByPattern(text) ?? headingByParsing(text, options);
}

/** For the usual layout: a header with one `type`, then the template, both at the start of a line. */
function headingByPattern(text: string): Heading | undefined {
  const [header, template] = text.matchAll(TOP_LEVEL_LABEL);
  const name = header?.[1];
  if (!name || template?.[1] !== 'template') return undefined;
  const types = typesIn(text.slice(0, template.index));
  return types.length === 1 ? { name, kind: kindOf(types[0]) } : undefined;
}

function headingByParsing(text: string, options: CompileOptions): Heading | undefined {
  const sections = compileCueSections(text, options);
  const label = sections.labels.find((candidate) => candidate !== 'template');
  if (label === undefined || !sections.labels.includes('template')) return undefined;
  const header = concretePart(sections.body(label)?.evaluate(HEADER_INPUTS));
  return { name: label, kind: kindOf(stringAt(header, ['type'])) };
}

function typesIn(text: string): (string | undefined)[] {
  return Array.from(text.matchAll(HEADER_TYPE), (match) => match[1]);
}

/** The version that the header states. Only a file that may state one is parsed. */
export function versionOf(text: string, name: string, options: CompileOptions): string | undefined {
  if (!STATES_VERSION.test(text)) return undefined;
  const header = concretePart(compileCueSections(text, options).body(name)?.evaluate(HEADER_INPUTS));
  return (
    stringAt(header, ['attributes', 'version']) || stringAt(header, ['annotations', REVISION_ANNOTATION])
  );
}

export function parseCueDefinition(
  text: string,
  { name, kind }: Required<Heading>,
  file: string,
): Definition {
  const sections = compileCueSections(text, { file, packages: packagesFor(kind) });
  const header = sections.body(name)?.evaluate(HEADER_INPUTS);
  const template = sections.body('template');
  if (!header || !template) {
    throw new UserError(`The definition "${name}" needs one header and one template, each in braces.`, {
      code: 'oam/invalid-definition',
      at: { file },
      next: `Write \`"${name}": {type: "${kind}"}\`, then \`template: {...}\`.`,
    });
  }
  const fields = concretePart(header);
  return {
    name,
    kind,
    origin: { file },
    description: stringAt(fields, ['description']) ?? '',
    annotations: isMap(fields.annotations) ? fields.annotations : {},
    spec: isMap(fields.attributes) ? withStatusAsText(fields.attributes, sections, name) : {},
    template,
  };
}

/** A status template may be written in braces. It runs later, on live objects, so it is kept as text. */
function withStatusAsText(attributes: DataMap, sections: CueSections, name: string): DataMap {
  if (!isMap(attributes.status)) return attributes;
  const templates = Object.entries(attributes.status).map(([key, template]) => {
    const text = isMap(template) ? sections.textOf(name, 'attributes', 'status', key) : undefined;
    return [key, text ?? template];
  });
  return { ...attributes, status: Object.fromEntries(templates) };
}

function kindOf(type: string | undefined): DefinitionKind | undefined {
  return DEFINITION_KINDS.find((kind) => kind === type);
}
