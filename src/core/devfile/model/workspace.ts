import { attributes, id } from './common.js';
import { plugin } from './components.js';
import { content, parent } from './devfile.js';
import {
  flag,
  freeMap,
  keyedList,
  list,
  required,
  type Shape,
  type StructShape,
  struct,
  text,
} from './shapes.js';

export const WORKSPACE_GROUP = 'workspace.devfile.io';
export const WORKSPACE_VERSION = 'v1alpha2';
export const WORKSPACE_API_VERSION = `${WORKSPACE_GROUP}/${WORKSPACE_VERSION}`;

export const templateSpec = struct('The content of a devfile, and its parent.', {
  parent,
  ...content.fields,
});

const workspaceSpec = struct('The desired state of the workspace.', {
  started: required(flag('Whether it should be running.')),
  routingClass: text('Selects how its endpoints are exposed.'),
  template: templateSpec,
  contributions: keyedList('Plugins that are added to the template.', 'name', {
    ...struct(plugin.doc, { name: id('The name of the contribution.'), attributes, ...plugin.fields }),
    union: plugin.union,
  }),
});

const workspaceStatus = struct('What the controller last saw.', {
  devworkspaceId: required(text('The id that the controller gave the workspace.')),
  mainUrl: text('Where to open it.'),
  phase: text('How far it has come.'),
  message: text('The phase, in words.'),
  conditions: list(
    'The steps of starting it.',
    struct('One step.', {
      type: required(text('The name of the step.')),
      status: required(text('True, False or Unknown.')),
      lastTransitionTime: text('When the status last changed.'),
      reason: text('Why, in one word.'),
      message: text('Why, in a sentence.'),
    }),
  ),
});

function resource(doc: string, fields: Record<string, Shape>): StructShape {
  return struct(doc, {
    apiVersion: text(`${WORKSPACE_API_VERSION}.`),
    kind: text('The kind of this object.'),
    metadata: freeMap('Standard object metadata.'),
    ...fields,
  });
}

export const workspace = resource('A development environment in a cluster.', {
  spec: workspaceSpec,
  status: workspaceStatus,
});

export const workspaceTemplate = resource('Content for workspaces and devfiles to build on.', {
  spec: templateSpec,
});
