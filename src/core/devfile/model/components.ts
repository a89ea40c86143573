import { commands } from './commands.js';
import { attributes, embeddedResource, env, extension, gitFields, id, importParts } from './common.js';
import { versionsFrom } from './editions.js';
import { overridesOf } from './overrides.js';
import {
  flag,
  integer,
  keyedList,
  list,
  oneOf,
  onlyIn,
  required,
  since,
  struct,
  substituted,
  text,
  textMap,
  union,
  type ValueOf,
} from './shapes.js';

export const DEFAULT_SOURCE_MAPPING = '/projects';

const endpoint = struct('A port that the component listens on.', {
  name: id('A name that no other endpoint has.', { editions: versionsFrom('2.2.0'), maxLength: 15 }),
  targetPort: required(integer('The port number.')),
  exposure: oneOf('Who can reach it: anyone, the cluster, or only the pod.', ['public', 'internal', 'none'], {
    default: 'public',
  }),
  protocol: oneOf('What it speaks.', ['http', 'https', 'ws', 'wss', 'tcp', 'udp'], { default: 'http' }),
  secure: flag('Whether traffic from outside must be secured.', false),
  path: substituted(text('The path of its URL.')),
  attributes,
  annotation: since('2.2.0', textMap('Annotations for its Ingress.')),
});

const endpoints = keyedList('The ports that it listens on.', 'name', endpoint);

const container = struct('A container to develop in.', {
  image: required(substituted(text('The image to run.'))),
  command: substituted(list("Replaces the image's entry point.", text('One word.'))),
  args: substituted(list("Replaces the image's arguments.", text('One argument.'))),
  env,
  endpoints,
  volumeMounts: keyedList(
    'The volumes that it mounts.',
    'name',
    struct('A mount.', {
      name: id('The name of a volume component.'),
      path: substituted(text('Where to mount it. Default: /<name>.')),
    }),
  ),
  annotation: since(
    '2.2.0',
    struct('Annotations for the objects that run it.', {
      deployment: textMap('Annotations for the Deployment.'),
      service: textMap('Annotations for the Service.'),
    }),
  ),
  memoryLimit: substituted(text('The most memory that it may use, such as 1Gi.')),
  memoryRequest: since('2.1.0', substituted(text('The memory to reserve for it.'))),
  cpuLimit: since('2.1.0', substituted(text('The most CPU that it may use, such as 500m.'))),
  cpuRequest: since('2.1.0', substituted(text('The CPU to reserve for it.'))),
  sourceMapping: substituted(text('Where the sources are mounted.', { default: DEFAULT_SOURCE_MAPPING })),
  dedicatedPod: flag('Whether it runs in a pod of its own.', false),
  mountSources: flag(
    'Whether it mounts the sources. Default: yes, unless it has a dedicated pod.',
    (collection) => collection.dedicatedPod !== true,
  ),
});

// `deployByDefault` and `autoBuild` get no default: unset means "unless a command applies it", unlike false.
const manifests = union('Finished manifests.', {
  fields: {
    deployByDefault: since('2.2.0', flag('Whether to apply them at start. Default: if no command does.')),
    endpoints,
  },
  discriminator: 'locationType',
  members: {
    uri: substituted(text('A URL, or a path relative to this devfile.')),
    inlined: substituted(text('The manifests as YAML text.')),
  },
});

const dockerfile = union('Builds from a Dockerfile.', {
  fields: {
    buildContext: substituted(text('The folder that the build sees.')),
    args: substituted(list('Arguments for the build.', text('One argument.'))),
    rootRequired: flag('Whether the build needs a privileged pod.', false),
  },
  discriminator: 'srcType',
  members: {
    uri: substituted(text('A URL, or a path relative to this devfile.')),
    devfileRegistry: struct('A Dockerfile in a registry.', {
      id: required(substituted(text('The stack that holds it.'))),
      registryUrl: substituted(text('The registry.')),
    }),
    git: struct('A Dockerfile in a Git repository.', {
      ...gitFields,
      fileLocation: substituted(text('Its path in the repository.')),
    }),
  },
});

const image = union('An image to build.', {
  fields: {
    imageName: required(substituted(text('The name to give it.'))),
    autoBuild: flag('Whether to build it at start. Default: if no command does.'),
  },
  discriminator: 'imageType',
  members: { dockerfile },
});

const volume = struct('Storage that containers can share.', {
  size: substituted(text('Its size, such as 1Gi.')),
  ephemeral: since('2.1.0', flag('Whether its content is lost with the pod.', false)),
});

const componentParts = {
  fields: { name: id('The name that commands and mounts refer to.'), attributes },
  discriminator: 'componentType',
  members: { container, kubernetes: manifests, openshift: manifests, volume, image: since('2.2.0', image) },
};

export const pluginOverrides = overridesOf(
  struct('Changes to what a plugin defines.', {
    components: keyedList(
      "Changes to the plugin's components.",
      'name',
      union('A component.', componentParts),
    ),
    commands,
  }),
);

export const plugin = onlyIn(
  ['2.0.0', 'workspace'],
  union('The components and commands of another devfile.', {
    ...importParts,
    fields: { ...importParts.fields, ...pluginOverrides.fields },
  }),
);

const component = union('A part of the workspace.', {
  ...componentParts,
  members: {
    ...componentParts.members,
    plugin,
    custom: extension(
      struct('A component that an extension provides.', {
        componentClass: required(text('Selects the extension.')),
        embeddedResource,
      }),
    ),
  },
});

export const components = keyedList('What the workspace is made of.', 'name', component);

export type Component = ValueOf<typeof component>;
export type Container = ValueOf<typeof container>;
export type Endpoint = ValueOf<typeof endpoint>;
export type Manifests = ValueOf<typeof manifests>;
export type PluginOverrides = ValueOf<typeof pluginOverrides>;
