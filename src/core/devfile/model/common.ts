import {
  freeMap,
  keyedList,
  notOverridable,
  onlyIn,
  required,
  type Shape,
  since,
  struct,
  substituted,
  type TextShape,
  type Typed,
  text,
  textMap,
} from './shapes.js';

const ID = {
  regex: /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/,
  meaning: 'lower-case letters, digits and "-", starting and ending with a letter or digit',
};

/** What follows the major number of a semantic version. */
export const VERSION_TAIL = String.raw`\.[0-9]+\.[0-9]+(-[0-9a-z-]+(\.[0-9a-z-]+)*)?(\+[0-9A-Za-z-]+(\.[0-9A-Za-z-]+)*)?`;

export function id(
  doc: string,
  except?: TextShape['except'],
): TextShape & Typed<string> & { required: true } {
  return required(text(doc, { pattern: ID, maxLength: 63, except }));
}

/** A union member that only a DevWorkspace controller's extensions understand. */
export function extension<S extends Shape>(shape: S): S & { overridable: false } {
  return notOverridable(onlyIn(['workspace'], shape));
}

export const attributes = freeMap('Free-form data for tools.');

export const embeddedResource = required(freeMap('The object that the extension receives.', 'resource'));

export const env = keyedList(
  'Environment variables.',
  'name',
  struct('An environment variable.', {
    name: required(substituted(text('What the variable is called.'))),
    value: required(substituted(text('What the variable is set to.'))),
  }),
);

export const gitFields = {
  remotes: required(substituted(textMap('The URLs of the repository, by remote name.'))),
  checkoutFrom: struct('What to check out.', {
    revision: substituted(text('A branch, tag or commit. Default: the default branch.')),
    remote: substituted(text('The remote to take it from. Needed when there are several.')),
  }),
};

/** How a parent or a plugin is found. */
export const importParts = {
  discriminator: 'importReferenceType',
  members: {
    uri: text('A URL, or a path relative to this devfile.'),
    id: text('The name of a stack in a registry.'),
    kubernetes: struct('A DevWorkspaceTemplate in the cluster.', {
      name: required(text('What the template is called.')),
      namespace: text('Its namespace.'),
    }),
  },
  fields: {
    registryUrl: text('The registry that holds the id.'),
    version: since(
      '2.2.0',
      text("The version of the stack, or latest. Default: the registry's choice.", {
        pattern: {
          regex: new RegExp(`^(latest|[0-9]+${VERSION_TAIL})$`),
          meaning: '"latest" or a version such as 1.2.0',
        },
      }),
    ),
  },
};
