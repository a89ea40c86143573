import { attributes, embeddedResource, env, extension, id } from './common.js';
import {
  flag,
  keyedList,
  list,
  oneOf,
  onlyIn,
  required,
  struct,
  substituted,
  text,
  union,
  type ValueOf,
} from './shapes.js';

const FIRST_KINDS = ['build', 'run', 'test', 'debug'] as const;

const group = struct('The kind of work that the command does.', {
  kind: required(
    oneOf('What the command is for, such as build or run.', [...FIRST_KINDS, 'deploy'], {
      except: { editions: ['2.0.0', '2.1.0'], values: FIRST_KINDS },
    }),
  ),
  isDefault: flag('Whether tools pick this command for its group.', false),
});

const labelled = { label: substituted(text('A name for people to read.')), group };

const editorCommand = onlyIn(
  ['2.0.0'],
  union('A VS Code configuration.', {
    fields: { group },
    discriminator: 'locationType',
    members: { uri: text('Where the configuration is.'), inlined: text('The configuration itself.') },
  }),
);

const command = union('Something that a tool can run.', {
  fields: { id: id('The id that events and composite commands refer to.'), attributes },
  discriminator: 'commandType',
  members: {
    exec: struct('Runs a command line in a container.', {
      commandLine: required(substituted(text('What the shell runs.'))),
      component: required(text('The container component to run it in.')),
      workingDir: substituted(text('The folder to run it in.')),
      env,
      hotReloadCapable: flag('Whether it picks up changed sources with no restart.', false),
      ...labelled,
    }),
    apply: struct('Starts a container, builds an image or creates Kubernetes objects.', {
      component: required(text('The component to apply.')),
      ...labelled,
    }),
    vscodeTask: editorCommand,
    vscodeLaunch: editorCommand,
    composite: struct('Runs other commands.', {
      commands: list('The commands, in order.', text('A command id.')),
      parallel: flag('Whether they run at the same time.', false),
      ...labelled,
    }),
    custom: extension(
      struct('A command that an extension runs.', {
        commandClass: required(text('Selects the extension.')),
        embeddedResource,
        ...labelled,
      }),
    ),
  },
});

export const commands = keyedList('What tools can run.', 'id', command);

export const events = struct('Commands bound to the life of the workspace.', {
  preStart: list('Apply commands to run before it starts.', text('A command id.')),
  postStart: list('Exec commands to run once it has started.', text('A command id.')),
  preStop: list('Exec commands to run before it stops.', text('A command id.')),
  postStop: list('Apply commands to run once it has stopped.', text('A command id.')),
});

export type Command = ValueOf<typeof command>;
export type Events = ValueOf<typeof events>;
