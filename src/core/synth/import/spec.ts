import { UserError } from '../../objects/errors.js';

/** The site that collects the CRDs of GitHub repositories, which cdk8s also asks. */
const CRDS_SITE = 'https://doc.crds.dev';

/** A chart as the `Helm` construct takes it. One with no version is a folder. */
export interface ChartAddress {
  chart: string;
  repo?: string;
  version?: string;
}

export type SchemaSource =
  /** The core kinds of the cluster, and its CRDs too if `withCrds`. */
  | { kind: 'cluster'; withCrds: boolean }
  /** The core kinds of a Kubernetes release. */
  | { kind: 'release'; location: string }
  /** A file or URL with CRDs, or with an OpenAPI 2 document. */
  | { kind: 'crds'; location: string };

interface ImportSpec {
  /** Goes before the names of the generated files. */
  name?: string;
  source: SchemaSource | { kind: 'chart'; address: ChartAddress };
}

/** Reads `[NAME:=]SOURCE`, as cdk8s-cli writes it. */
export function readImportSpec(text: string): ImportSpec {
  const [, name, source = text] = /^([\w.-]+):=(.*)$/.exec(text) ?? [];
  if (source === 'k8s' || source === 'cluster') {
    return { name, source: { kind: 'cluster', withCrds: source === 'cluster' } };
  }
  if (source.startsWith('helm:')) return { name, source: { kind: 'chart', address: chartAddress(source) } };
  const release = /^k8s@v?(\d+\.\d+\.\d+)$/.exec(source)?.[1];
  if (release) {
    const location = `https://raw.githubusercontent.com/kubernetes/kubernetes/v${release}/api/openapi-spec/swagger.json`;
    return { name, source: { kind: 'release', location } };
  }
  const location = source.startsWith('github:') ? repositoryUrl(source) : source;
  return { name, source: { kind: 'crds', location } };
}

function repositoryUrl(source: string): string {
  const [, repository, minor, patch = '.0'] =
    /^github:([\w.-]+\/[\w.-]+)(?:@v?(\d+\.\d+)(\.\d+)?)?$/.exec(source) ?? [];
  if (!repository) throw invalidSpec(source, 'github:OWNER/REPOSITORY, or add a version such as @1.2.0');
  const site = process.env.KEELSON_CRDS_SITE || CRDS_SITE;
  return `${site}/raw/github.com/${repository}${minor ? `@v${minor}${patch}` : ''}`;
}

function chartAddress(source: string): ChartAddress {
  const address = source.slice('helm:'.length);
  if (address && !address.includes('://')) return { chart: address };
  const [, repo, chart, version] = /^((?:https?|oci):\/\/.+)\/([\w.-]+)@([\w.+-]+)$/.exec(address) ?? [];
  if (!repo || !chart) throw invalidSpec(source, 'helm:REPOSITORY_URL/CHART@VERSION, or helm:FOLDER');
  return repo.startsWith('oci:') ? { chart: `${repo}/${chart}`, version } : { chart, repo, version };
}

function invalidSpec(source: string, form: string): UserError {
  return new UserError(`Cannot import ${source}: it is not a complete spec.`, {
    code: 'import/invalid-spec',
    next: `Write it as ${form}.`,
  });
}
