import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { collectProblems, type Problem, throwIfErrors } from '../objects/errors.js';
import type { SourcedObject } from '../objects/object.js';
import { CONFIG_FILE } from '../synth/conventions.js';
import { type AppFile, yamlFile } from '../synth/output/file.js';
import { type NamespaceRules, withNamespaces } from '../synth/output/namespaces.js';
import type { Output } from '../synth/output/write.js';
import { type ConstructApp, readApp } from '../synth/run/config.js';
import { type AppRun, runApp } from '../synth/run/run.js';
import { startFor } from '../synth/run/start.js';
import { findSources, type LoadedSources, renderSources } from './load.js';
import type { SourceOptions } from './types.js';

/** Other objects need these to exist. */
const FIRST_KINDS = new Set(['Namespace', 'CustomResourceDefinition']);

const NO_OBJECTS: Problem = {
  severity: 'warning',
  code: 'synth/empty',
  message: 'The sources hold no object.',
  next: 'If another program feeds them in, check that it succeeded.',
};

interface SynthOptions extends SourceOptions, NamespaceRules {
  /** The command that runs a construct app, in place of any source. */
  command?: string;
  validate?: boolean;
}

/** The files for any mix of sources: a construct app's own, and one more for everything else. */
export async function synthesize(options: SynthOptions): Promise<Output> {
  const startedAt = Date.now();
  const { apps, sources } = await splitSources(options);
  const problems: Problem[] = [];
  const runs: AppRun[] = [];
  for (const app of apps) await collectProblems(problems, async () => runs.push(await runApp(app, options)));
  throwIfErrors(problems);

  const [onlyApp, secondApp] = sources?.apps ?? [];
  const name = sources?.project.name ?? (secondApp ? undefined : onlyApp?.name);
  const plain = sources?.objects.length ? plainFile(name, sources.objects) : undefined;
  const files = [...(plain ? [plain] : []), ...runs.flatMap((run) => run.files)];
  const isEmpty = files.every(({ documents }) => documents.length === 0);
  const parts = sources ? [sources, ...runs] : runs;
  const manifestFiles = new Set(sources?.objects.flatMap(({ origin }) => origin.file ?? []));
  return {
    name,
    plain,
    files: withNamespaces(files, { ...options, namespace: options.namespace ?? sources?.project.namespace }),
    apps,
    startedAt,
    warnings: [...parts.flatMap((part) => part.warnings), ...(isEmpty ? [NO_OBJECTS] : [])],
    inputs: [
      ...parts.flatMap((part) => part.inputs),
      ...Array.from(manifestFiles, (file) => resolve(options.cwd, file)),
    ],
  };
}

/** Construct apps are kept apart, since their files are wanted rather than their objects. */
async function splitSources(
  options: SynthOptions,
): Promise<{ apps: ConstructApp[]; sources?: LoadedSources }> {
  const { command, cwd } = options;
  if (command !== undefined) {
    const config = { name: CONFIG_FILE, path: join(cwd, CONFIG_FILE) };
    const bare = { name: '--app', folder: cwd, start: startFor(command, cwd) };
    return { apps: [existsSync(config.path) ? await readApp(config, command) : bare] };
  }
  const found = await findSources(options);
  const sources = await renderSources({ ...found, constructApps: [] });
  return { sources, apps: await Promise.all(found.constructApps.map((entry) => readApp(entry))) };
}

function plainFile(name: string | undefined, objects: readonly SourcedObject[]): AppFile {
  const rank = ({ object }: SourcedObject): number => (FIRST_KINDS.has(object.kind) ? 0 : 1);
  const sorted = objects.toSorted((a, b) => rank(a) - rank(b));
  const documents = sorted.map(({ object, origin }) => ({ value: object, origin, after: [] }));
  return yamlFile({ name: `${name?.replace(/[^\w-]/g, '-') || 'manifests'}.k8s.yaml`, documents });
}
