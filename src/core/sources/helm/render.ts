import { posix, relative, resolve } from 'node:path';
import { stringAt, valueAt } from '../../objects/data.js';
import { type Problem, UserError } from '../../objects/errors.js';
import { hookOf } from '../../objects/hooks.js';
import { stringifyJson } from '../../objects/json.js';
import { readManifests } from '../../objects/manifests.js';
import type { KubeObject, SourcedObject } from '../../objects/object.js';
import type { Origin } from '../../objects/origin.js';
import { decodeLoosely, readTextFile } from '../../objects/text.js';
import { readDocuments } from '../../objects/yaml/read.js';
import type { Values } from '../../project/types.js';
import { documentsOrNone, type Located, scalarsIn, traced } from '../located.js';
import { hasPlaceholder } from '../placeholders.js';
import { isEncrypted, openEncrypted, withUnknownFields } from '../sops.js';
import { isFetched } from '../tools/fetch.js';
import type { Rendered, SourceOptions } from '../types.js';
import { NotAvailable } from '../unseen.js';
import { readChartFile } from './files.js';
import { type ChartLocation, loadChart } from './load.js';
import { type ReleaseFiles, templateFile, traceField, valueFinder } from './origins.js';
import { mentions, runTemplate, type Section, type TemplateJob } from './template.js';

const RANDOM_FUNCTION = /\b(rand[A-Z]|gen[A-Z]|uuidv4|now\b|bcrypt|htpasswd|shuffle|encryptAES)/;
const ASKS_CLUSTER = /\blookup\b|\.APIVersions\b/;
const ASKS_IF_UPGRADE = /\.Is(Upgrade|Install)\b/;
const TEMPLATE_POSITION = /([\w.-]+\/(?:charts\/[\w.-]+\/)*templates\/[\w./-]+)(?::(\d+))?/;
/** How Helm starts the message of a template's own `required` or `fail`. It has no codes. */
const TEMPLATE_REFUSAL = 'execution error at';

export interface ChartRelease {
  chart: ChartLocation;
  /** Default: the chart's name. */
  name?: string;
  namespace: string;
  /** Values files inside the chart, by their paths in it. They come before `values`. */
  ownValues?: readonly string[];
  /** Later ones win. */
  values: readonly Values[];
  /** Helm's `--set` arguments. */
  set?: readonly string[];
  setString?: readonly string[];
  /** Default: true. */
  includeCrds?: boolean;
  /** APIs that the chart may count on, beyond those of Kubernetes and of the cluster. */
  apiVersions?: readonly string[];
  /** Nobody has given the chart its values, so it is no mistake if it asks for some. */
  mayLackValues?: boolean;
  /** Tells an upgrade from an install. Without it, the chart is rendered as for an install. */
  isInstalled?: SourceOptions['isInstalled'];
  /** Where the release is defined. */
  at: Origin;
}

export type ChartOptions = Pick<
  SourceOptions,
  'cwd' | 'offline' | 'purpose' | 'target' | 'cluster' | 'kubernetesVersion' | 'findRandomFields'
>;

/**
 * Renders a chart with the user's helm. Hooks stay as annotated objects, and tests are left out. Throws
 * `NotAvailable` if helm or the chart cannot be had.
 */
export async function renderChart(release: ChartRelease, options: ChartOptions): Promise<Rendered> {
  const { cwd, purpose = 'inspect' } = options;
  const chart = await loadChart(release.chart, release.at, options);
  const values = await Promise.all(release.values.map((each) => readValues(each, release.at, options)));
  const own = (release.ownValues ?? [])
    .flatMap((name) => chart.files.get(posix.normalize(name)) ?? [])
    .map(({ content }) => decodeLoosely(content));
  const job: TemplateJob = {
    chart,
    name: release.name ?? stringAt(readChartFile(chart.folder)?.value, ['name']) ?? 'release',
    namespace: release.namespace,
    values: [...own, ...values.map(({ text }) => text)],
    set: release.set ?? [],
    setString: release.setString ?? [],
    includeCrds: release.includeCrds ?? true,
    apiVersions: release.apiVersions ?? [],
    // What is applied gets passwords of its own, and never those of an earlier run.
    isCached: purpose === 'inspect',
  };
  if (release.isInstalled && mentions(job, ASKS_IF_UPGRADE)) job.isUpgrade = await release.isInstalled(job);
  const defaults = chart.files.get('values.yaml');
  const files: ReleaseFiles = {
    cwd,
    chart,
    at: release.at,
    placesOf: valueFinder(() => [
      ...(defaults?.path
        ? documentsOrNone(decodeLoosely(defaults.content), relative(cwd, defaults.path))
        : []),
      ...values.flatMap(({ documents }) => documents),
    ]),
  };

  async function objectsOf(each: TemplateJob, warnings: Problem[]): Promise<SourcedObject[]> {
    const result = await runTemplate(each, options);
    if ('error' in result) throw failure(result.error, release, files, options);
    return tracedObjects(result.sections, files, warnings);
  }

  const warnings: Problem[] = [];
  let objects = await objectsOf(job, warnings);
  if (options.findRandomFields && mentions(job, RANDOM_FUNCTION)) {
    objects = withRandomFields(objects, await objectsOf({ ...job, isCached: false }, []));
  }
  const read = [...chart.files.values(), ...values].flatMap(({ path }) => path ?? []);
  return {
    ...(job.values.some(hasPlaceholder) ? withUnknownFields(objects) : { objects }),
    apps: [{ name: job.name, namespace: release.namespace }],
    warnings,
    inputs: 'path' in release.chart && !isFetched(release.chart.path) ? [release.chart.path, ...read] : read,
  };
}

async function readValues(
  values: Values,
  at: Origin,
  options: ChartOptions,
): Promise<{ text: string; documents: Located[]; path?: string }> {
  if (typeof values !== 'string') return { text: stringifyJson(values.value), documents: [values] };
  const path = resolve(options.cwd, values);
  const name = relative(options.cwd, path);
  const written = await readTextFile(path, name);
  const text = isEncrypted(written) ? await openEncrypted(written, name, options) : written;
  const documents = readDocuments(text, name, 'kubectl', []);
  if (!isFetched(path)) return { text, documents, path };
  return { text, documents: documents.map(({ value }) => ({ value, locate: () => at })) };
}

function tracedObjects(
  sections: readonly Section[],
  files: ReleaseFiles,
  warnings: Problem[],
): SourcedObject[] {
  const byTemplate = new Map<string, KubeObject[]>();
  return sections.flatMap((section) => {
    const { template } = section;
    return objectsInSection(section, files, warnings).flatMap((object) => {
      const key = `${object.kind} ${template}`;
      const siblings = byTemplate.get(key) ?? [];
      const rendered = { object, template, siblings, position: siblings.length };
      siblings.push(object);
      byTemplate.set(key, siblings);
      const isTest = hookOf(object)?.events.length === 0;
      return isTest ? [] : traced(object, (path) => traceField(rendered, path, files));
    });
  });
}

function objectsInSection(
  { template, text }: Section,
  files: ReleaseFiles,
  warnings: Problem[],
): KubeObject[] {
  const file = templateFile(template, files);
  // A line of Helm's output is not that line of the template.
  const at = file ? { file: file.name } : { ...files.at, template };
  const found: Problem[] = [];
  try {
    return readManifests(text, template, found).map(({ object }) => object);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const problems = error.problems.map((problem) => ({ ...problem, at }));
    throw new UserError(error.message, { code: error.code, next: error.next, at, problems });
  } finally {
    if (file) warnings.push(...found.map((warning) => ({ ...warning, at })));
  }
}

function withRandomFields(
  objects: readonly SourcedObject[],
  again: readonly SourcedObject[],
): SourcedObject[] {
  return objects.map((sourced, index) => {
    const differing = [...scalarsIn(sourced.object)].filter(
      ([path, value]) => valueAt(again[index]?.object, path) !== value,
    );
    return differing.length > 0 ? { ...sourced, randomFields: differing.map(([path]) => path) } : sourced;
  });
}

function failure(
  error: string,
  release: ChartRelease,
  files: ReleaseFiles,
  { target }: ChartOptions,
): UserError {
  const [, template = '', line] = TEMPLATE_POSITION.exec(error) ?? [];
  const file = templateFile(template, files);
  const at = file ? { file: file.name, line: line ? Number(line) : undefined } : release.at;
  const isRefusal = error.startsWith(TEMPLATE_REFUSAL) || error.includes('specifications of the schema');
  const next = isRefusal ? 'Give the chart the values that it asks for.' : undefined;
  const text = files.chart.files.get(template.slice(template.indexOf('/') + 1))?.content.toString() ?? '';
  const mayLackCluster = !target && ASKS_CLUSTER.test(text);
  const Failure = isRefusal && (release.mayLackValues || mayLackCluster) ? NotAvailable : UserError;
  return new Failure(`helm: ${error}`, { code: 'helm/failed', at, next });
}
