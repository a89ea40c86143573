import { resolve } from 'node:path';
import { isMap } from '../../objects/data.js';
import type { Problem } from '../../objects/errors.js';
import type { ImageBuild } from '../../objects/image-build.js';
import { DEFAULT_NAMESPACE } from '../../objects/scope.js';
import type { YamlDocument } from '../../objects/yaml/read.js';
import { type Field, rootField } from './field.js';
import { readLocalConfig } from './local-config.js';
import type { Application, Component, Trait } from './model.js';
import { impliedWorkflow } from './workflow.js';

const DEFAULT_TYPE = 'webservice';
/** KubeVela reads these at the top, and never uses them. */
const UNUSED_KEYS = ['secrets', 'createTime', 'updateTime'];
/** The keys of a service that are neither a trait nor a property. */
const RESERVED_KEYS = new Set(['type', 'build', 'config', 'dependsOn']);

interface AppfileOptions {
  namespace?: string;
  /** The folder that the paths of a `build` are relative to. */
  folder: string;
  isTrait: (name: string) => boolean;
}

/** The result is whole only if no error was added to `problems`. */
export function readAppfile(
  document: YamlDocument,
  options: AppfileOptions,
  problems: Problem[],
): { application: Application; builds: ImageBuild[] } {
  const root = rootField(document, problems).withKeys(['name', 'services'], UNUSED_KEYS);
  const services = root.get('services');
  // If this mistake counted as an app with no objects, `up` would delete all of them.
  if (!services.isPresent) services.reject('is missing or empty', 'Indent the services under `services:`.');
  const components: Component[] = [];
  const builds: ImageBuild[] = [];
  for (const [name, field] of services.entries()) {
    const service = field.ownedBy({ component: name });
    const config = readLocalConfig(service.get('config'), problems);
    components.push({ ...readService(name, service, options), config });
    if (service.get('build').isPresent) builds.push(readBuild(name, service, options.folder));
  }
  const application: Application = {
    name: root.get('name').requiredText(),
    namespace: options.namespace ?? DEFAULT_NAMESPACE,
    labels: {},
    annotations: {},
    finalizers: [],
    components,
    policies: [],
    workflow: impliedWorkflow(components, []),
    locate: root.locate,
  };
  return { application, builds };
}

function readService(name: string, service: Field, { isTrait }: AppfileOptions): Component {
  const traits: Trait[] = [];
  const properties: [string, unknown][] = [];
  for (const [key, field] of service.entries()) {
    if (RESERVED_KEYS.has(key)) continue;
    // `env` names both a trait and a list of variables. Only a map can be a trait's properties.
    if (isMap(field.value) && isTrait(key)) {
      const { locate } = field.ownedBy({ trait: key });
      traits.push({ type: key, properties: field.value, locate: () => locate(), locateProperty: locate });
    } else if (!field.isPresent && isTrait(key)) {
      field.reject(
        'is empty',
        `Indent what belongs to it, or write \`${key}: {}\` for the trait's defaults.`,
      );
    } else {
      properties.push([key, field.value]);
    }
  }
  const dependsOn = service.get('dependsOn');
  return {
    name,
    type: service.get('type').isPresent ? service.get('type').requiredText() : DEFAULT_TYPE,
    properties: Object.fromEntries(properties),
    traits,
    dependsOn: typeof dependsOn.value === 'string' ? [dependsOn.value] : dependsOn.texts(),
    inputs: [],
    outputs: [],
    locate: service.locate,
    locateProperty: service.locate,
  };
}

function readBuild(component: string, service: Field, folder: string): ImageBuild {
  const build = service.get('build').withKeys(['docker', 'push']);
  const docker = build.get('docker').withKeys(['file', 'context']);
  const push = build.get('push').withKeys(['local', 'registry']);
  const image = service.get('image');
  if (!image.isPresent) build.reject('needs an image to tag the build with', `Add image to ${component}.`);
  const dockerfile = docker.get('file').text();
  return {
    component,
    image: image.text() ?? '',
    dockerfile: dockerfile ? resolve(folder, dockerfile) : undefined,
    context: resolve(folder, docker.get('context').text() ?? '.'),
    push: push.get('local').oneOf(['kind'] as const) ?? 'registry',
    locate: build.locate,
  };
}
