import { dirname, resolve } from 'node:path';
import { DEVFILE_NAMES, VARIABLE_REFERENCE } from '../../devfile/conventions.js';
import { listAt, stringAt, valueAt } from '../../objects/data.js';
import type { Source } from '../types.js';

/** Absolute paths of the parents, plugins and manifests that a devfile names. */
export function partsOfDevfile(
  { path = '', documents }: Source,
  variables: Readonly<Record<string, string>> = {},
): string[] {
  const targets = urisIn(documents[0]?.value, variables).map((uri) => resolve(dirname(path), uri));
  return targets.flatMap((target) => [target, ...DEVFILE_NAMES.map((name) => resolve(target, name))]);
}

function urisIn(devfile: unknown, given: Readonly<Record<string, string>>): string[] {
  const components = [...listAt(devfile, ['components']), ...listAt(devfile, ['parent', 'components'])];
  const references = components.flatMap((component) =>
    ['plugin', 'kubernetes', 'openshift'].map((member) => valueAt(component, [member])),
  );
  const variable = (name: string): string | undefined =>
    stringAt(given, [name]) ?? stringAt(devfile, ['variables', name]);
  return [valueAt(devfile, ['parent']), ...references]
    .flatMap((reference) => stringAt(reference, ['uri']) ?? [])
    .map((uri) =>
      uri.replace(VARIABLE_REFERENCE, (written, name: string) => variable(name.trim()) ?? written),
    );
}
