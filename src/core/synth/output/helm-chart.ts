import { existsSync, readFileSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import semver from 'semver';
import { UserError } from '../../objects/errors.js';
import { readImportSpec } from '../import/spec.js';
import { readLocation } from '../location.js';
import type { ConstructApp } from '../run/config.js';
import { readRecord } from './record.js';

/** cdk8s starts a chart's description with the same words. */
const GENERATED = 'Generated chart for';
const README = '`keelson synth --format helm` writes this chart, and will overwrite changes made here.\n';

interface HelmSettings {
  folder: string;
  name: string;
  version?: string;
  apiVersion: string;
}

/** What makes a folder with `templates/` a Helm chart. */
export function helmChartFiles(settings: HelmSettings, apps: readonly ConstructApp[]): Map<string, string> {
  const { folder, name, version, apiVersion } = settings;
  refuseHandWrittenChart(join(folder, 'Chart.yaml'));
  if (!version || !semver.valid(version)) {
    throw new UserError(version ? `"${version}" is no semantic version.` : 'A Helm chart needs a version.', {
      code: 'synth/chart-version',
      next: 'Pass one such as --chart-version 1.0.0.',
    });
  }
  const crds = importedCrds(apps);
  if (apiVersion === 'v1' && crds.size > 0) {
    throw new UserError('The app imports CRDs, which a chart of API version v1 cannot hold.', {
      code: 'synth/chart-api-version',
      next: 'Use --chart-api-version v2.',
    });
  }
  const description = `${GENERATED} ${name}`;
  const lines = [
    ...Object.entries({ apiVersion, name, version }).map(
      ([field, value]) => `${field}: ${JSON.stringify(value)}`,
    ),
    `description: ${/^[\w. -]+$/.test(name) ? description : JSON.stringify(description)}`,
    ...(apiVersion === 'v1' ? [] : ['type: application']),
  ];
  const files = new Map([['Chart.yaml', `${lines.join('\n')}\n`], ...crds]);
  const hasOwnReadme = existsSync(join(folder, 'README.md')) && !readRecord(folder).includes('README.md');
  return hasOwnReadme ? files : files.set('README.md', README);
}

function refuseHandWrittenChart(file: string): void {
  if (!existsSync(file) || readFileSync(file, 'utf8').includes(GENERATED)) return;
  throw new UserError('This chart was not generated, so it will not be overwritten.', {
    code: 'synth/output-blocked',
    at: { file },
    next: 'Choose another folder with -o.',
  });
}

function importedCrds(apps: readonly ConstructApp[]): Map<string, string> {
  const files = new Map<string, string>();
  for (const { config, folder } of apps) {
    const specs = config?.texts('imports') ?? [];
    for (const { source } of specs.map(readImportSpec)) {
      if (source.kind !== 'crds') continue;
      const stem = basename(source.location, extname(source.location)).replace(/[^\w.-]/g, '-');
      let name = join('crds', `${stem}.yaml`);
      for (let suffix = files.size; files.has(name); suffix++) name = join('crds', `${stem}-${suffix}.yaml`);
      files.set(name, readLocation(source.location, folder));
    }
  }
  return files;
}

/** Escapes text so that Helm renders it unchanged, even if it holds braces, as a Prometheus rule does. */
export function escapeTemplate(text: string): string {
  return text.replaceAll('{{', '{{"{{"}}');
}
