import type { Problem } from '../objects/errors.js';
import type { SourcedObject } from '../objects/object.js';
import { type AppFile, yamlFile } from '../synth/output/file.js';
import { withNamespaces } from '../synth/output/namespaces.js';
import type { Output } from '../synth/output/write.js';
import { render } from './render.js';
import type { SourceOptions } from './types.js';
import { unseenProblem } from './unseen.js';

/** Other objects need these to exist. */
const FIRST_KINDS = new Set(['Namespace', 'CustomResourceDefinition']);

const NO_OBJECTS: Problem = {
  severity: 'warning',
  code: 'synth/empty',
  message: 'The app wrote no object.',
  next: 'Add one to a chart.',
};

interface SynthOptions extends SourceOptions {
  /** The command that runs a construct app, in place of any source. */
  command?: string;
  validate?: boolean;
  stripClusterNamespaces?: boolean;
}

/** Lays a bundle out as files: each construct app's own, and one more for all other objects. */
export async function synthesize(options: SynthOptions): Promise<Output> {
  const { command, validate, stripClusterNamespaces } = options;
  const startedAt = Date.now();
  const bundle = await render({ ...options, purpose: 'print', constructFiles: { command, validate } });
  const { project, apps, objects, constructRuns } = bundle;

  const name = project.name ?? (apps.length === 1 ? apps[0]?.name : undefined);
  const plain = objects.length > 0 ? plainFile(name, objects) : undefined;
  const files = [...(plain ? [plain] : []), ...constructRuns.flatMap(({ run }) => run.files)];
  const isEmpty = files.every(({ documents }) => documents.length === 0);
  return {
    name,
    plain,
    files: withNamespaces(files, { namespace: project.namespace, stripClusterNamespaces }),
    apps: constructRuns.map(({ app }) => app),
    startedAt,
    warnings: [
      ...bundle.warnings,
      ...bundle.unseen.map((each) => unseenProblem(each, 'warning')),
      ...(isEmpty ? [NO_OBJECTS] : []),
    ],
    inputs: bundle.inputs,
  };
}

function plainFile(name: string | undefined, objects: readonly SourcedObject[]): AppFile {
  const rank = ({ object }: SourcedObject): number => (FIRST_KINDS.has(object.kind) ? 0 : 1);
  const sorted = objects.toSorted((a, b) => rank(a) - rank(b));
  const documents = sorted.map(({ object, origin }) => ({ value: object, origin, after: [] }));
  return yamlFile({ name: `${name?.replace(/[^\w-]/g, '-') || 'manifests'}.k8s.yaml`, documents });
}
