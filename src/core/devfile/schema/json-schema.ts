import type { DataMap } from '../../objects/data.js';
import { pluginOverrides } from '../model/components.js';
import { devfile, parentOverrides } from '../model/devfile.js';
import { type Edition, LATEST_VERSION, type SchemaVersion } from '../model/editions.js';
import { discriminatorValue, fieldsIn, rulesIn } from '../model/inspect.js';
import type { MapShape, Shape, StructShape } from '../model/shapes.js';
import { templateSpec, workspace, workspaceTemplate } from '../model/workspace.js';

const ROOTS = {
  devfile,
  'parent-overrides': parentOverrides,
  'plugin-overrides': pluginOverrides,
  'dev-workspace': workspace,
  'dev-workspace-template': workspaceTemplate,
  'dev-workspace-template-spec': templateSpec,
};

export type SchemaName = keyof typeof ROOTS;
export const SCHEMA_NAMES = Object.keys(ROOTS) as SchemaName[];

export interface SchemaOptions {
  /** The schema version, by default the newest. Only the `devfile` schema has versions. */
  version?: SchemaVersion;
  /** Adds hover text, and leaves out the defaults that an editor would type in. */
  ide?: boolean;
}

interface Target {
  edition: Edition;
  flavour: 'plain' | 'ide' | 'crd';
}

export function jsonSchema(name: SchemaName, { version = LATEST_VERSION, ide }: SchemaOptions = {}): DataMap {
  const edition = name === 'devfile' ? version : 'workspace';
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: name === 'devfile' ? `devfile ${version}` : name,
    ...schemaOf(ROOTS[name], { edition, flavour: ide ? 'ide' : 'plain' }),
  };
}

export function schemaOf(shape: Shape, target: Target): DataMap {
  const keywords = {
    description: shape.doc,
    markdownDescription: target.flavour === 'ide' ? shape.doc.replace(/[<>]/g, '\\$&') : undefined,
    ...keywordsOf(shape, target),
  };
  return Object.fromEntries(Object.entries(keywords).filter(([, value]) => value !== undefined));
}

function keywordsOf(shape: Shape, target: Target): DataMap {
  switch (shape.kind) {
    case 'text': {
      const { values, maxLength, pattern } = rulesIn(target.edition, shape);
      const fallback = target.flavour === 'ide' ? undefined : shape.default;
      return { type: 'string', enum: values, maxLength, pattern: pattern?.regex.source, default: fallback };
    }
    case 'flag':
      return { type: 'boolean' };
    case 'integer':
      return { type: 'integer' };
    case 'list':
      return { type: 'array', items: schemaOf(shape.item, target), uniqueItems: shape.unique };
    case 'map':
      return { type: 'object', ...mapKeywords(shape, target) };
    case 'struct':
      return { type: 'object', ...structKeywords(shape, target) };
  }
}

function mapKeywords({ holds }: MapShape, { flavour }: Target): DataMap {
  if (holds === 'text') return { additionalProperties: { type: 'string' } };
  if (flavour !== 'crd') return { additionalProperties: true };
  return {
    'x-kubernetes-preserve-unknown-fields': true,
    'x-kubernetes-embedded-resource': holds === 'resource' ? true : undefined,
  };
}

function structKeywords(shape: StructShape, target: Target): DataMap {
  const { all, required, members } = fieldsIn(target.edition, shape);
  const properties = Object.fromEntries(all.map(({ name, field }) => [name, schemaOf(field, target)]));
  if (shape.union && target.flavour === 'crd') {
    properties[shape.union.discriminator] = {
      description: 'Names the member that is set.',
      type: 'string',
      enum: members.map(discriminatorValue),
    };
  }
  return {
    required: required.length > 0 ? required.map(({ name }) => name) : undefined,
    oneOf: shape.union && alternatives(members, shape.union.optional),
    properties,
    // A CRD may not have this beside `properties`: the API server prunes unknown fields instead.
    additionalProperties: target.flavour === 'crd' ? undefined : Boolean(shape.open),
  };
}

function alternatives(members: readonly string[], orNone?: boolean): DataMap[] {
  const each = members.map((member) => ({ required: [member] }));
  return orNone ? [...each, { not: { anyOf: each } }] : each;
}
