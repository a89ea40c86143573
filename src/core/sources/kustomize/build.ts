import { basename, dirname, join, relative } from 'node:path';
import { type Problem, throwIfErrors, UserError } from '../../objects/errors.js';
import { objectsIn } from '../../objects/manifests.js';
import type { KubeObject, SourcedObject } from '../../objects/object.js';
import type { FieldPath, Origin } from '../../objects/origin.js';
import { SecretValues } from '../../objects/secret-values.js';
import { readDocuments } from '../../objects/yaml/read.js';
import type { ChartOptions } from '../helm/render.js';
import { documentsOrNone, type Located, traced } from '../located.js';
import { merge } from '../merge.js';
import { boundaryOf, commonFolder } from '../paths.js';
import { hasPlaceholder } from '../placeholders.js';
import { withUnknownFields } from '../sops.js';
import { isFetched } from '../tools/fetch.js';
import { runOnCopy } from '../tools/stage.js';
import type { Rendered } from '../types.js';
import { NotAvailable } from '../unseen.js';
import { Collector } from './collect.js';
import { tracerOf } from './origins.js';
import { kustomizeCommand } from './remote.js';

export interface Build {
  /** An absolute path. */
  folder: string;
  /** Where the build is asked for: the kustomization file itself, or a Flux or Argo CD object. */
  at: Origin;
  /** Settings to lay over the kustomization file, as Flux and Argo CD do. With these the file may be absent. */
  additions?: Located;
  /** Objects to patch, in place of the folder's own. */
  objects?: readonly Located[];
}

/**
 * Builds a kustomization with the user's kustomize. Throws `NotAvailable` if that or a part of the input
 * cannot be had.
 */
export async function buildKustomization(build: Build, options: ChartOptions): Promise<Rendered> {
  const { folder, at, additions } = build;
  const { cwd, purpose = 'inspect' } = options;
  const collector = new Collector(options);
  const namedAt = isFetched(folder) ? at : undefined;
  const place = { folder, copy: folder, boundary: boundaryOf(folder, cwd), namedAt, includedBy: [] };
  const layer = build.objects
    ? collector.addObjects(place, build.objects, additions)
    : await collector.addKustomization(place, at, additions);
  const [offline] = collector.problems.filter(({ code }) => code === 'source/offline');
  if (offline) throw new NotAvailable(offline.message, offline);
  throwIfErrors(collector.problems);

  const top = commonFolder([...collector.files.keys()].map((path) => dirname(path)));
  const { program, verb } = kustomizeCommand();
  const restrictor = collector.outsideFolder.length > 0 ? ['--load-restrictor=LoadRestrictionsNone'] : [];
  const { succeeded, stdout, stderr } = await runOnCopy({
    program,
    files: new Map([...collector.files].map(([path, content]) => [relative(top, path), content])),
    args: (copy) => [verb, ...restrictor, join(copy, relative(top, folder))],
    isCached: purpose === 'inspect' || !collector.hasEncryptedFile,
  });
  if (!succeeded) throw failure(stderr, collector, at, cwd);

  const trace = tracerOf(layer, at);
  const objects = objectsOf(stdout, trace);
  const warnings = additions ? [] : collector.outsideFolder.slice(0, 1).map(outsideFolderWarning);
  const built = hasPlaceholder(stdout) ? withUnknownFields(objects) : { objects };
  const { resources: _all, ...rendered } = merge([
    { ...built, warnings, inputs: [...collector.inputs] },
    ...collector.parts,
  ]);
  return rendered;
}

/** A fault in an object is reported where its field was written, and not in Kustomize's output. */
function objectsOf(output: string, trace: (object: KubeObject, path: FieldPath) => Origin): SourcedObject[] {
  return readDocuments(output, '<kustomize build>', 'kubectl', []).flatMap(({ value, origin }) => {
    const locate = (path: FieldPath): Origin => trace(value as KubeObject, path);
    return objectsIn([{ value, origin, locate }]).map(({ object }) => traced(object, locate));
  });
}

function outsideFolderWarning(at: Origin): Problem {
  return {
    severity: 'warning',
    code: 'kustomize/outside-folder',
    message: 'This file is outside the folder of its kustomization, which a plain `kustomize build` refuses.',
    at,
    next: 'Move the file, or build with --load-restrictor LoadRestrictionsNone.',
  };
}

/** Kustomize quotes patches and objects in its messages, so the values of Secrets are masked. */
function failure(stderr: string, collector: Collector, at: Origin, cwd: string): UserError {
  const paths = [...collector.files.keys()].filter((path) => collector.inputs.has(path));
  const values = paths.flatMap((path) =>
    documentsOrNone(collector.textOf(path), path).map(({ value }) => value),
  );
  const lines = stderr.split('\n').filter((line) => !line.startsWith('# Warning:'));
  const message = SecretValues.of(values).mask(lines.join('\n').replace(/^error: /i, ''));
  // A patch fails if its target is in a part that was left out.
  const [unseen] = collector.parts.flatMap((part) => part.unseen ?? []);
  if (unseen) return new NotAvailable(unseen.message, { code: 'kustomize/failed', at, next: unseen.next });
  // Keelson's reader gives the line of a syntax error, which Kustomize does not.
  for (const path of paths.filter((each) => /\.ya?ml$/.test(each))) {
    if (message.includes(basename(path)))
      readDocuments(collector.textOf(path), relative(cwd, path), 'kubectl', []);
  }
  return new UserError(`kustomize: ${message}`, { code: 'kustomize/failed', at });
}
