import { existsSync, statSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { type Problem, UserError } from '../../objects/errors.js';
import { writeYamlStream } from '../../objects/yaml/write.js';
import { CONSTRUCT_METADATA_FILE, USE_STAGING_FOLDER } from '../run/channel.js';
import type { ConstructApp } from '../run/config.js';
import type { AppFile } from './file.js';
import { publish } from './folder.js';
import { type Files, type Folders, movedUnder, placeFiles } from './placement.js';
import { readRecord } from './record.js';

const DEFAULT_FOLDER = 'dist';

/** The files that a set of sources gives, not yet written. */
export interface Output {
  /** The project's or the app's name, if it has one. */
  name?: string;
  /** The single file for the objects that do not come from a construct app, if there are any. */
  plain?: AppFile;
  /** All the files, `plain` included, in the order in which to apply them. */
  files: AppFile[];
  apps: ConstructApp[];
  warnings: Problem[];
  /** Absolute paths of the files and folders that were read. */
  inputs: string[];
  /** When the sources began to run, in epoch milliseconds. */
  startedAt: number;
}

interface WriteOptions {
  cwd: string;
  /** Wins over `cdk8s.yaml`, and over the app's own `outdir`. */
  folder?: string;
  format?: string;
  chartVersion?: string;
  chartApiVersion?: string;
}

export interface Written {
  /** Relative to `cwd`. */
  written: string[];
  removed: string[];
  warnings: Problem[];
}

/** All the objects as one YAML stream. It has the files' bytes, unless kubectl would misread those. */
export function asStream({ files, warnings }: Output): string {
  if (warnings.some(({ code }) => code === 'synth/misread-string')) {
    return writeYamlStream(files.flatMap(({ documents }) => documents.map(({ value }) => value)));
  }
  const texts = files
    .filter(({ documents }) => documents.length > 0)
    .map(({ content }) => content.toString());
  return texts.map((text) => (text.endsWith('\n') ? text : `${text}\n`)).join('---\n');
}

export async function writeOutput(output: Output, options: WriteOptions): Promise<Written> {
  // An empty pipe most often means that the program before it failed.
  if (output.files.length === 0 && output.apps.length === 0) {
    throw new UserError('There is nothing to write, so the last output stays.', {
      code: 'synth/no-output',
      next: 'Check the sources. To clear the output, delete its folder.',
    });
  }
  const shown = (path: string): string => relative(options.cwd, path);
  const folders = await planFolders(output, options);
  for (const [folder, files] of folders) refuseToOverwriteSources(folder, [...files.keys()], output);
  const overwritten = output.apps.length > 0 ? changedSince(output.startedAt, folders) : [];
  const results = Array.from(folders, ([folder, files]) => publish(folder, files));
  return {
    written: results.flatMap(({ written }) => written.map(shown)),
    removed: results.flatMap(({ removed }) => removed.map(shown)),
    warnings: [
      ...overwritten.map(shown).map(overwrittenWarning),
      ...results.flatMap(({ foreign }) => foreign.map(shown).map(foreignWarning)),
    ],
  };
}

async function planFolders(output: Output, options: WriteOptions): Promise<Folders> {
  const { config, folder: appFolder = options.cwd } = output.apps.find((app) => app.config) ?? {};
  const configured = config?.text('output');
  const main =
    options.folder === undefined && configured
      ? resolve(appFolder, configured)
      : resolve(options.cwd, options.folder ?? DEFAULT_FOLDER);
  const format = options.format ?? config?.text('synthConfig', 'format') ?? 'plain';
  if (format === 'helm') return new Map([[main, await planChart(output, main, options)]]);
  if (format !== 'plain' && config) {
    throw config.error(['synthConfig', 'format'], `There is no format "${format}".`, 'Use plain or helm.');
  }
  if (options.chartVersion ?? options.chartApiVersion) {
    throw new UserError('--chart-version and --chart-api-version apply only to a Helm chart.', {
      code: 'usage',
      next: 'Add --format helm, or leave them out.',
    });
  }
  return placeFiles(options.folder === undefined ? output.files : movedUnder(main, output.files), main);
}

async function planChart(output: Output, folder: string, options: WriteOptions): Promise<Files> {
  const { escapeTemplate, helmChartFiles } = await import('./helm-chart.js');
  const { config, folder: appFolder = options.cwd } = output.apps.find((app) => app.config) ?? {};
  const settings = {
    folder,
    name: output.name ?? basename(appFolder),
    version: options.chartVersion ?? config?.text('synthConfig', 'chartVersion'),
    apiVersion: options.chartApiVersion ?? config?.text('synthConfig', 'chartApiVersion') ?? 'v2',
  };
  // A construct app's braces stay, since cdk8s users write Helm expressions on purpose.
  const templates = output.files.map((file) => {
    if (file.name !== output.plain?.name) return file;
    return { ...file, content: Buffer.from(escapeTemplate(`${file.content}`)) };
  });
  const chart: Files = helmChartFiles(settings, output.apps);
  for (const [name, content] of placeFiles(movedUnder(folder, templates), folder).get(folder) ?? []) {
    chart.set(name.endsWith(CONSTRUCT_METADATA_FILE) ? name : join('templates', name), content);
  }
  return chart;
}

function refuseToOverwriteSources(folder: string, names: readonly string[], { inputs }: Output): void {
  const touched = new Set([...names, ...readRecord(folder)].map((name) => join(folder, name)));
  const source = inputs.find((input) => touched.has(input));
  if (source === undefined) return;
  throw new UserError(`${source} is a source, and writing to its folder would replace it.`, {
    code: 'synth/output-is-source',
    next: 'Choose another folder with -o.',
  });
}

/** An app that edits its output by a fixed path edits the last run's files, not those that it has just staged. */
function changedSince(time: number, folders: Folders): string[] {
  const paths = [...folders].flatMap(([folder, files]) =>
    [...files.keys()].map((name) => join(folder, name)),
  );
  return paths.filter((path) => existsSync(path) && statSync(path).ctimeMs > time);
}

function overwrittenWarning(file: string): Problem {
  return {
    severity: 'warning',
    code: 'synth/edit-lost',
    message: 'This file was changed while the app ran, and the new output has replaced that change.',
    at: { file },
    next: USE_STAGING_FOLDER,
  };
}

function foreignWarning(file: string): Problem {
  return {
    severity: 'warning',
    code: 'synth/foreign-file',
    message: 'Keelson did not write this manifest, so it stays.',
    at: { file },
    next: 'Delete it if it is left from an earlier synthesis.',
  };
}
