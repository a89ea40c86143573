import { join, resolve } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { ClusterReader } from '../../cluster/types.js';
import { stringAt } from '../../objects/data.js';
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
  const assumed = kubernetesVersion ? [`--kube-version=${kubernetesVersion}`] : [];
  const capabilities = target ? await capabilitiesOf(target) : assumed;
  if (target && mentions(job, /\blookup\b/)) return templateWithLookup(job, capabilities, target, options);
  return resultOf(await helmTemplate(job, capabilities));
}

/** Whether the chart, a packed subchart or the values hold a word. */
export function mentions({ chart, values }: TemplateJob, word: RegExp): boolean {
  const isInFile = (name: string, content: Buffer): boolean =>
    word.test((name.endsWith('.tgz') ? gunzipSync(content, { finishFlush: 2 }) : content).toString('latin1'));
  return (
    values.some((text) => word.test(text)) ||
    [...chart.files].some(([name, file]) => isInFile(name, file.content))
  );
}

async function capabilitiesOf(cluster: ClusterReader): Promise<string[]> {
  const [version, { resources }] = await Promise.all([cluster.document('/version'), cluster.discover()]);
  const apis = new Set(resources.flatMap(({ apiVersion, kind }) => [apiVersion, `${apiVersion}/${kind}`]));
  return [
    `--kube-version=${stringAt(version, ['gitVersion'])}`,
    ...[...apis].sort().map((api) => `--api-versions=${api}`),
  ];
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
