import { resolve } from 'node:path';
import type { Component } from '../../devfile/model/components.js';
import { at } from '../../devfile/places.js';
import type { ImageBuild } from '../../objects/image-build.js';
import { isHttp } from '../../objects/url.js';

/** On this machine, both variables stand for the devfile's folder. */
const SOURCE_VARIABLE = /^\$(PROJECT_SOURCE|PROJECTS_ROOT|\{PROJECT_SOURCE\}|\{PROJECTS_ROOT\})(?=\/|$)/;

/** The builds of these image components. Their paths are relative to `folder`. */
export function imageBuildsOf(components: readonly Component[], folder: string): ImageBuild[] {
  const local = (path: string): string => resolve(folder, path.replace(SOURCE_VARIABLE, '.'));
  return components.map((component) => {
    const { imageName = '', dockerfile = {} } = component.image ?? {};
    const { uri, buildContext = '.', args } = dockerfile;
    return {
      component: component.name,
      image: imageName,
      dockerfile: uri && !isHttp(uri) ? local(uri) : uri,
      context: local(buildContext),
      args,
      push: 'registry',
      obstacle: uri ? undefined : 'its Dockerfile has no uri, and none is fetched from git or a registry.',
      locate: () => at(component, 'name'),
    };
  });
}
