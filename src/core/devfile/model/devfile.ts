import { commands, events } from './commands.js';
import { attributes, importParts, VERSION_TAIL } from './common.js';
import { components } from './components.js';
import { overridesOf } from './overrides.js';
import { project, starterProject } from './projects.js';
import {
  keyedList,
  list,
  notOverridable,
  oneOf,
  required,
  since,
  struct,
  text,
  textMap,
  union,
  type ValueOf,
} from './shapes.js';

/** What a devfile passes on to its children. */
export const content = struct('The content of a devfile.', {
  variables: since('2.1.0', textMap('Values for {{name}} in other fields.')),
  attributes: since('2.1.0', attributes),
  components,
  projects: keyedList('The sources to work on.', 'name', project),
  starterProjects: keyedList('Sources that a new project can start from.', 'name', starterProject),
  dependentProjects: since('2.2.2', keyedList('Further sources that the projects need.', 'name', project)),
  commands,
  events: notOverridable(events),
});

export const parentOverrides = overridesOf({ ...content, doc: 'Changes to what a parent defines.' });

export const parent = union('The devfile that this one builds on, and changes to it.', {
  ...importParts,
  fields: { ...importParts.fields, ...parentOverrides.fields },
});

const semanticVersion = (major: string): { regex: RegExp; meaning: string } => ({
  regex: new RegExp(`^${major}${VERSION_TAIL}$`),
  meaning: 'a version such as 2.2.0',
});

const metadata = struct('Describes the devfile. It is not inherited.', {
  name: text('The name of the app or stack.'),
  version: text('The version of this devfile.', { pattern: semanticVersion('[0-9]+') }),
  displayName: text('A name for people to read.'),
  description: text('What it is for.'),
  tags: list('Words to find it by.', text('A tag.')),
  architectures: since('2.2.0', {
    ...list('The processors that it runs on.', oneOf('A processor.', ['amd64', 'arm64', 'ppc64le', 's390x'])),
    unique: true,
  }),
  icon: text('The URL or path of an icon.'),
  globalMemoryLimit: text('The most memory that the whole workspace may use.'),
  projectType: since('2.1.0', text('The framework that it is for.')),
  language: since('2.1.0', text('The programming language that it is for.')),
  website: since('2.1.0', text('Its home page.')),
  provider: since('2.2.0', text('Who publishes it.')),
  supportUrl: since('2.2.0', text('Where to get help.')),
  attributes: { ...attributes, doc: 'Deprecated: use the top-level attributes.' },
});

export const devfile = struct('Describes a development environment.', {
  schemaVersion: required(text('The version of the devfile schema.', { pattern: semanticVersion('[2-9]') })),
  metadata: { ...metadata, open: true },
  parent,
  ...content.fields,
});

export type Content = ValueOf<typeof content>;
export type Devfile = ValueOf<typeof devfile>;
export type ParentOverrides = ValueOf<typeof parentOverrides>;
export type Import = Omit<ValueOf<typeof parent>, keyof ParentOverrides>;
