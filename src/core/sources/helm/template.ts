import { join, resolve } from 'node:path';
import { constants, gunzipSync } from 'node:zlib';
import type { ClusterReader } from '../../cluster/types.js';
import { stringAt } from '../../objects/data.js';
import { schemaIndex } from '../../openapi/built-in.js';
import { isInRange } from '../../openapi/schema.js';
import { type Outcome, requireProgram } from '../tools/programs.js';
import { runOnCopy } from '../tools/stage.js';
import type { SourceOptions } from '../types.js';
import type { Chart } from './load.js';

const SOURCE_COMMENT = /^---\n# Source: (.+)\n/m;
const STOP_TEMPLATE = 'templates/keelson-stop.yaml';

/** One run of `helm template`. */
export interface TemplateJob {
  chart: Chart;
  name: string;
  namespace: string;
  /** The text of each values file. */
  values: readonly string[];
  set: readonly string[];
  setString: readonly string[];
  includeCrds: boolean;
  /** APIs that the chart may count on, beyond those of Kubernetes. */
  apiVersions: readonly string[];
  isUpgrade?: boolean;
  isCached: boolean;
}

/** What one template gave. `template` is Helm's name for it, such as `api/templates/service.yaml`. */
export interface Section {
  template: string;
  text: string;
}

export type TemplateResult = { sections: Section[] } | { error: string };

type ClusterOptions = Pick<SourceOptions, 'cwd' | 'target' | 'cluster' | 'kubernetesVersion'>;

export async function runTemplate(job: TemplateJob, options: ClusterOptions): Promise<TemplateResult> {
  const { target, kubernetesVersion } = options;
  const capabilities = target ? await capabilitiesOf(target) : assumedCapabilities(kubernetesVersion);
  if (target && mentions(job, /\blookup\b/)) return templateWithLookup(job, capabilities, target, options);
  return resultOf(await helmTemplate(job, capabilities));
}

/** Whether the chart, a packed subchart or the values hold a word. */
export function mentions({ chart, values }: TemplateJob, word: RegExp): boolean {
  const isInFile = (name: string, content: Buffer): boolean =>
    word.test(
      (name.endsWith('.tgz')
        ? gunzipSync(content, { finishFlush: constants.Z_SYNC_FLUSH })
        : content
      ).toString('latin1'),
    );
  return (
    values.some((text) => word.test(text)) ||
    [...chart.files].some(([name, file]) => isInFile(name, file.content))
  );
}

/**
 * On its own, helm knows no kinds and not every group, so charts would fall back on APIs that are long
 * gone.
 */
function assumedCapabilities(version: string | undefined): string[] {
  const { newest, kinds } = schemaIndex();
  const minor = Number(/^v?1\.(\d+)/.exec(version ?? '')?.[1] ?? newest);
  // Alpha and beta APIs are off unless a cluster turns them on.
  const served = Object.values(kinds).filter(
    (kind) => /v\d+$/.test(kind.apiVersion) && isInRange(kind, minor),
  );
  return [...(version ? [`--kube-version=${version}`] : []), ...apiFlags(served)];
}

function apiFlags(types: readonly { apiVersion: string; kind: string }[]): string[] {
  const apis = new Set(types.flatMap(({ apiVersion, kind }) => [apiVersion, `${apiVersion}/${kind}`]));
  return [...apis].sort().map((api) => `--api-versions=${api}`);
}

async function capabilitiesOf(cluster: ClusterReader): Promise<string[]> {
  const [version, { resources }] = await Promise.all([cluster.document('/version'), cluster.discover()]);
  return [`--kube-version=${stringAt(version, ['gitVersion'])}`, ...apiFlags(resources)];
}

/**
 * Helm answers `lookup` only in a server dry run. Helm 4 then also refuses objects that no Helm release
 * owns, and kinds whose CRDs the chart has yet to install. A last template that is not YAML stops it
 * between the two steps, and --debug makes it print what it has rendered by then.
 */
async function templateWithLookup(
  job: TemplateJob,
  capabilities: readonly string[],
  target: ClusterReader,
  { cwd, cluster }: ClusterOptions,
): Promise<TemplateResult> {
  const files = new Map([...job.chart.files, [STOP_TEMPLATE, { content: Buffer.from('stop: [') }]]);
  const kubeconfig = cluster?.kubeconfig ? [`--kubeconfig=${resolve(cwd, cluster.kubeconfig)}`] : [];
  const flags = [
    ...capabilities,
    '--dry-run=server',
    '--debug',
    `--kube-context=${target.context}`,
    ...kubeconfig,
  ];
  const outcome = await helmTemplate({ ...job, chart: { ...job.chart, files }, isCached: false }, flags);
  const printed = sectionsOf(outcome.stdout).sort((a, b) => (a.template < b.template ? -1 : 1));
  const sections = printed.filter(({ template }) => !template.endsWith(STOP_TEMPLATE));
  if (sections.length === printed.length) return { error: errorOf(outcome) };
  if (!job.includeCrds || !mentions(job, /CustomResourceDefinition/)) return { sections };

  // Helm adds the CRDs after the point at which it was stopped.
  const plain = resultOf(await helmTemplate(job, capabilities));
  if ('error' in plain) return plain;
  const crds = plain.sections.filter(({ template }) => !template.includes('/templates/'));
  return { sections: [...crds, ...sections] };
}

function helmTemplate(job: TemplateJob, flags: readonly string[]): Promise<Outcome> {
  const files = new Map<string, string | Buffer>();
  for (const [name, { content }] of job.chart.files) files.set(`chart/${name}`, content);
  for (const [index, text] of job.values.entries()) files.set(`values-${index}.yaml`, text);
  const args = (folder: string): string[] => [
    'template',
    `--namespace=${job.namespace}`,
    ...job.values.map((_, index) => `--values=${join(folder, `values-${index}.yaml`)}`),
    ...job.set.map((assignment) => `--set=${assignment}`),
    ...job.setString.map((assignment) => `--set-string=${assignment}`),
    ...job.apiVersions.map((api) => `--api-versions=${api}`),
    ...(job.includeCrds ? ['--include-crds'] : []),
    ...(job.isUpgrade ? ['--is-upgrade'] : []),
    ...flags,
    '--',
    job.name,
    join(folder, 'chart'),
  ];
  return runOnCopy({ program: requireProgram('helm'), files, args, isCached: job.isCached });
}

function resultOf(outcome: Outcome): TemplateResult {
  return outcome.succeeded ? { sections: sectionsOf(outcome.stdout) } : { error: errorOf(outcome) };
}

function sectionsOf(output: string): Section[] {
  const [, ...parts] = output.split(SOURCE_COMMENT);
  return parts.flatMap((template, index) =>
    index % 2 === 0 ? { template, text: parts[index + 1] ?? '' } : [],
  );
}

/** Helm's error, without the log lines before it and the advice and stack trace after it. */
function errorOf({ stderr }: Outcome): string {
  const start = stderr.search(/^Error: /m);
  const error = start < 0 ? stderr : stderr.slice(start + 'Error: '.length);
  return error.replace(/\n+(Use --debug flag|helm\.go:)[\s\S]*/, '').trim();
}
