import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { listAt, stringAt } from '../../objects/data.js';
import { systemCodeOf, UserError } from '../../objects/errors.js';
import { readDocuments } from '../../objects/yaml/read.js';
import { readLocation } from '../location.js';
import type { ChartAddress } from './spec.js';

const PULL_SECONDS = 120;
/** The name becomes a file name and a class name. */
const CHART_NAME = /^[A-Za-z\d][\w.-]*$/;

export interface Chart {
  name: string;
  /** The keys under which its subcharts take their values. */
  subcharts: string[];
  /** Its `values.schema.json`, if it has one. */
  schema: unknown;
}

/** Reads a chart from its folder, or pulls it with the user's `helm`, which knows their logins. */
export function readChart(address: ChartAddress, cwd: string): Chart {
  if (address.version === undefined) return readChartFolder(address.chart, cwd);
  const folder = mkdtempSync(join(tmpdir(), 'keelson-chart-'));
  try {
    pull(address.chart, address.version, address.repo, folder);
    const unpacked = readdirSync(folder).find((name) => existsSync(join(folder, name, 'Chart.yaml')));
    return readChartFolder(join(folder, unpacked ?? ''), cwd);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function pull(chart: string, version: string, repo: string | undefined, folder: string): void {
  const flags = [
    `--version=${version}`,
    '--untar',
    `--untardir=${folder}`,
    ...(repo ? [`--repo=${repo}`] : []),
  ];
  const helm = spawnSync('helm', ['pull', ...flags, '--', chart], {
    encoding: 'utf8',
    timeout: PULL_SECONDS * 1000,
  });
  if (helm.status === 0) return;
  if (systemCodeOf(helm.error) === 'ENOENT') {
    throw new UserError(`Importing the chart ${chart} needs helm, which is not on the PATH.`, {
      code: 'import/helm-missing',
      next: 'Install Helm: https://helm.sh/docs/intro/install/',
    });
  }
  throw new UserError(
    `Cannot pull the chart ${chart} ${version}: ${helm.error?.message ?? helm.stderr.trim()}`,
    {
      code: 'import/chart-pull',
      next: 'Check the address and the version.',
    },
  );
}

function readChartFolder(folder: string, cwd: string): Chart {
  const read = (file: string): unknown => readDocuments(readLocation(file, cwd), file)[0]?.value;
  const file = join(folder, 'Chart.yaml');
  const metadata = read(file);
  const name = stringAt(metadata, ['name']) ?? '';
  if (!CHART_NAME.test(name)) {
    throw new UserError(`The chart's name ${JSON.stringify(name)} is not valid.`, {
      code: 'import/invalid-chart',
      at: { file },
      next: 'Use letters, digits and dashes.',
    });
  }
  const subcharts = listAt(metadata, ['dependencies']).flatMap(
    (dependency) => stringAt(dependency, ['alias']) ?? stringAt(dependency, ['name']) ?? [],
  );
  const schemaFile = join(folder, 'values.schema.json');
  return { name, subcharts, schema: existsSync(resolve(cwd, schemaFile)) ? read(schemaFile) : undefined };
}
