/** A running app reports to the CLI by writing JSON lines into a folder that the CLI names. */

import { appendFileSync } from 'node:fs';
import { isAbsolute, join, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { sha256 } from '../../objects/digest.js';
import type { Problem } from '../../objects/errors.js';
import { stringifyJson } from '../../objects/json.js';
import type { Origin } from '../../objects/origin.js';

export const RUN_FOLDER_VARIABLE = 'KEELSON_RUN_FOLDER';
export const LIBRARY_FOLDER_VARIABLE = 'KEELSON_LIBRARY_FOLDER';
export const COMPILER_OPTIONS_VARIABLE = 'KEELSON_COMPILER_OPTIONS';
export const EVENTS_FILE = 'events.jsonl';
export const VALIDATION_JOB_FILE = 'validation.json';
export const CONSTRUCT_METADATA_FILE = 'construct-metadata.json';
export const USE_STAGING_FOLDER =
  'The App writes to a staging folder first. Reach its files through app.outdir, or $CDK8S_OUTDIR in a command.';

export interface ReportedObject {
  manifest: unknown;
  origin: Origin;
  /** Indexes into the synthesis's `groups`. */
  after: number[];
}

interface ReportedFile {
  name: string;
  digest: string;
  objects: ReportedObject[];
}

/** One call of `App.synth`. */
export interface Synthesis {
  type: 'synthesis';
  app: string;
  stagedIn: string;
  /** The output folder that the app asked for. */
  outdir: string;
  files: ReportedFile[];
  /** The construct paths of each set of objects that something depends on. */
  groups: string[][];
}

export type RunEvent =
  Synthesis | { type: 'warning' | 'crash' | 'violation'; problem: Problem } | { type: 'input'; path: string };

export interface ValidationPlugin {
  name: string;
  version?: string;
  className: string;
  /** The package's entry file. */
  path: string;
  properties: unknown;
}

/** What the CLI asks of the process that runs validation plugins. */
export interface ValidationJob {
  plugins: ValidationPlugin[];
  manifests: { path: string; origins: [name: string, at: Origin][] }[];
}

/** Set only in an app that the CLI started. */
export const runFolder: string | undefined = process.env[RUN_FOLDER_VARIABLE];
const libraryFolder = process.env[LIBRARY_FOLDER_VARIABLE];

export function recordEvent(event: RunEvent): void {
  if (!runFolder) return;
  appendFileSync(join(runFolder, EVENTS_FILE), `${stringifyJson(event)}\n`);
}

/** Notes a file whose change would change the app's output. */
export function recordInput(location: string): void {
  const path = userFile(location);
  if (path) recordEvent({ type: 'input', path });
}

/** The staging folder that replaces `outdir`, so that a failed or read-only run changes no files. */
export function stagingFor(outdir: string): string {
  if (!runFolder || resolve(outdir).startsWith(runFolder + sep)) return outdir;
  return join(runFolder, sha256(resolve(outdir)));
}

export function pathOf(location: string): string {
  return location.startsWith('file:') ? fileURLToPath(location) : location;
}

/** The path of a file or `file:` URL, unless it belongs to Node, a package or this library. */
export function userFile(location: string): string | undefined {
  if (/[\\/]node_modules[\\/]/.test(location)) return undefined;
  const path = pathOf(location);
  const isOurs = libraryFolder !== undefined && path.startsWith(libraryFolder + sep);
  return isAbsolute(path) && !isOurs ? path : undefined;
}
