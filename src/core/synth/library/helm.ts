import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Construct } from 'constructs';
import { systemCodeOf } from '../../objects/errors.js';
import { LIMITS } from '../../objects/limits.js';
import { Include } from './include.js';
import { parseStream } from './internal/yaml-reader.js';
import { Names } from './names.js';
import type { Untyped } from './untyped.js';
import { Yaml } from './yaml.js';

const RELEASE_NAME_LENGTH = 53;

export interface HelmProps {
  /** A chart's name, path or URL, as `helm template` takes it. */
  readonly chart: string;
  /** The URL of the chart's repository. */
  readonly repo?: string;
  /** @default - the newest */
  readonly version?: string;
  readonly namespace?: string;
  /** @default - a name made from the construct's path */
  readonly releaseName?: string;
  readonly values?: { [key: string]: Untyped };
  /** @default "helm" */
  readonly helmExecutable?: string;
  /** More arguments for `helm template`. */
  readonly helmFlags?: string[];
}

/** Adds what `helm template` renders to the chart. */
export class Helm extends Include {
  readonly releaseName: string;

  constructor(scope: Construct, id: string, props: HelmProps) {
    const releaseName =
      props.releaseName ?? Names.toDnsLabel(scope, { maxLen: RELEASE_NAME_LENGTH, extra: [id] });
    const url = `<helm template ${props.chart}>`;
    super(scope, id, { url, documents: parseStream(template(releaseName, props), url) });
    this.releaseName = releaseName;
  }
}

function template(releaseName: string, props: HelmProps): string {
  const { chart, repo, version, namespace, values = {}, helmExecutable = 'helm', helmFlags = [] } = props;
  const valuesFile = Object.keys(values).length > 0 ? Yaml.tmp([values]) : undefined;
  const options = { '-f': valuesFile, '--repo': repo, '--version': version, '--namespace': namespace };
  const flags = Object.entries(options).flatMap(([flag, value]) => (value ? [flag, value] : []));
  const args = ['template', ...flags, ...helmFlags, releaseName, chart];
  const helm = spawnSync(helmExecutable, args, { encoding: 'utf8', maxBuffer: LIMITS.fileBytes });
  if (valuesFile) rmSync(dirname(valuesFile), { recursive: true });
  if (systemCodeOf(helm.error) === 'ENOENT') {
    throw new Error(
      `unable to execute '${helmExecutable}' to render Helm chart. Install Helm, or set helmExecutable.`,
    );
  }
  if (helm.status !== 0) {
    throw new Error(`helm template ${chart} failed: ${helm.error?.message ?? helm.stderr.trim()}`);
  }
  return helm.stdout;
}
