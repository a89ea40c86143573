import { UserError } from '../../objects/errors.js';

export type ImportSource =
  /** The core kinds of the cluster, and its CRDs too if `withCrds`. */
  | { kind: 'cluster'; withCrds: boolean }
  /** The core kinds of a Kubernetes release. */
  | { kind: 'release'; location: string }
  /** A file or URL with CRDs, or with an OpenAPI 2 document. */
  | { kind: 'crds'; location: string };

interface ImportSpec {
  /** Goes before the names of the generated files. */
  name?: string;
  source: ImportSource;
}

const UNSUPPORTED: Readonly<Record<string, string>> = {
  github: "Give the URL of the project's CRD file instead.",
  helm: 'Use the Helm construct, which takes the chart and its values without an import.',
};

/** Reads `[NAME:=]SOURCE`, as cdk8s-cli writes it. */
export function readImportSpec(text: string): ImportSpec {
  const [, name, source = text] = /^([\w.-]+):=(.*)$/.exec(text) ?? [];
  if (source === 'k8s' || source === 'cluster') {
    return { name, source: { kind: 'cluster', withCrds: source === 'cluster' } };
  }
  const release = /^k8s@v?(\d+\.\d+\.\d+)$/.exec(source)?.[1];
  if (release) {
    const location = `https://raw.githubusercontent.com/kubernetes/kubernetes/v${release}/api/openapi-spec/swagger.json`;
    return { name, source: { kind: 'release', location } };
  }
  const scheme = /^(github|helm):/.exec(source)?.[1];
  if (scheme) {
    throw new UserError(`Cannot import ${source}: ${scheme}: imports are not supported.`, {
      code: 'import/unsupported',
      next: UNSUPPORTED[scheme],
    });
  }
  return { name, source: { kind: 'crds', location: source } };
}
