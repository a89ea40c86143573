import { dirname, resolve } from 'node:path';
import { DEVFILE_NAMES, VARIABLE_REFERENCE } from '../devfile/conventions.js';
import { listAt, stringAt, valueAt } from '../objects/data.js';
import { recognise } from './recognise.js';
import type { SourceFile } from './types.js';

/**
 * Absolute paths of the parents, plugins and manifests that the devfiles among `files` name.
 * A folder scan finds these too, but they are parts of a devfile and no sources of their own.
 */
export function partsOfDevfiles(
  files: readonly SourceFile[],
  variables: Readonly<Record<string, string>> = {},
): Set<string> {
  const partsByPath = new Map<string, string[]>();
  for (const { path, documents } of files) {
    const value = documents[0]?.value;
    if (!path || recognise(value, path) !== 'devfile') continue;
    const targets = urisIn(value, variables).map((uri) => resolve(dirname(path), uri));
    partsByPath.set(
      path,
      targets.flatMap((target) => [target, ...DEVFILE_NAMES.map((name) => resolve(target, name))]),
    );
  }
  // Starting from the devfiles that nothing names keeps those of a cycle, so that the cycle is reported.
  const named = new Set([...partsByPath.values()].flat());
  const roots = [...partsByPath.keys()].filter((path) => !named.has(path));
  const parts = new Set(roots.flatMap((path) => partsByPath.get(path) ?? []));
  // The set grows while it is walked.
  for (const part of parts) for (const inner of partsByPath.get(part) ?? []) parts.add(inner);
  return parts;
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
