import { dirname } from 'node:path';
import { parseDocument } from '../../devfile/flatten/documents.js';
import { flatten } from '../../devfile/flatten/flatten.js';
import type { Location } from '../../devfile/places.js';
import { baseName } from '../../devfile/render/names.js';
import { render } from '../../devfile/render/render.js';
import type { Rendered, Source, SourceOptions } from '../types.js';
import { imageBuildsOf } from './images.js';
import { templateReader } from './templates.js';

export async function renderDevfile(
  { name, path, text = '' }: Source,
  options: SourceOptions,
): Promise<Rendered> {
  const location: Location = path ? { kind: 'file', name, path } : { kind: 'stdin' };
  const { devfile, warnings, inputs } = await flatten(parseDocument({ text, name, location }), {
    variables: options.devfile?.variables,
    registries: options.devfile?.registries,
    offline: options.offline,
    registryToken: options.devfile?.registryToken,
    readTemplate: templateReader(options),
  });
  const rendered = render(devfile, { ...options.devfile, buildsImages: options.purpose === 'apply' });
  return {
    objects: rendered.objects,
    apps: devfile.metadata?.name ? [{ name: baseName(devfile) }] : [],
    builds: imageBuildsOf(rendered.plan.images, path ? dirname(path) : options.cwd),
    warnings: [...warnings, ...rendered.warnings],
    inputs,
  };
}
