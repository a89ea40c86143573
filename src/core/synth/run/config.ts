import { existsSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { describeType, isMap, valueAt } from '../../objects/data.js';
import { type Problem, UserError } from '../../objects/errors.js';
import { describePath, type FieldPath } from '../../objects/origin.js';
import { didYouMean } from '../../objects/suggest.js';
import { readTextFile } from '../../objects/text.js';
import { readOneDocument, type YamlDocument } from '../../objects/yaml/read.js';
import { CONFIG_FILE } from '../conventions.js';
import { type Start, startFor } from './start.js';

const SETTINGS = [
  'app',
  'language',
  'output',
  'imports',
  'importDirectory',
  'validations',
  'pluginsDirectory',
  'synthConfig',
];

export interface ConstructApp {
  /** The entry file or `cdk8s.yaml`, as messages show it. */
  name: string;
  folder: string;
  start: Start;
  config?: Cdk8sConfig;
}

/** A `cdk8s.yaml`. A setting is checked when it is read, since each command reads only some. */
export class Cdk8sConfig {
  static async read(path: string, name: string): Promise<Cdk8sConfig> {
    return new Cdk8sConfig(readOneDocument(await readTextFile(path, name), name, 'core'), name);
  }

  private constructor(
    private readonly document: YamlDocument | undefined,
    private readonly name: string,
  ) {}

  value(path: FieldPath): unknown {
    return valueAt(this.document?.value, path) ?? undefined;
  }

  text(...path: FieldPath): string | undefined {
    const value = this.value(path);
    if (value === undefined || typeof value === 'string') return value;
    throw this.mistyped(path, 'a string');
  }

  texts(field: string): string[] {
    const value = this.value([field]) ?? [];
    if (!Array.isArray(value)) throw this.mistyped([field], 'a list');
    return value.flatMap((_item, index) => this.text(field, index) ?? []);
  }

  /** Warns of unknown settings. cdk8s ignores them, so a misspelt `validations` would silently never run. */
  unknownSettings(): Problem[] {
    const settings = this.document?.value;
    const unknown = Object.keys(isMap(settings) ? settings : {}).filter((key) => !SETTINGS.includes(key));
    return unknown.map((key) => ({
      severity: 'warning',
      code: 'synth/config',
      message: `"${key}" is not a known setting, and has no effect.`,
      at: this.document?.locate([key], 'key'),
      next: didYouMean(key, SETTINGS),
    }));
  }

  error(path: FieldPath, message: string, next: string): UserError {
    const at = this.document?.locate(path) ?? { file: this.name };
    return new UserError(message, { code: 'synth/config', at, next });
  }

  private mistyped(path: FieldPath, expected: string): UserError {
    const message = `Expected ${expected} for ${describePath(path)}, but found ${describeType(this.value(path))}.`;
    return this.error(path, message, `Write it as ${expected}.`);
  }
}

/** Reads the app that an entry file or a `cdk8s.yaml` describes. `command` replaces the `app` setting. */
export async function readApp(
  { name, path }: { name: string; path: string },
  command?: string,
): Promise<ConstructApp> {
  const folder = dirname(path);
  if (basename(path) !== CONFIG_FILE) return { name, folder, start: { script: path } };
  const config = await Cdk8sConfig.read(path, name);
  const app = command ?? config.text('app');
  if (!app) {
    const next = 'Add a line such as `app: npx ts-node main.ts`.';
    throw config.error([], 'No command for the app is set.', next);
  }
  const start = startFor(app, folder);
  if (command === undefined && 'script' in start && !existsSync(resolve(folder, start.script))) {
    throw config.error(
      ['app'],
      `There is no file ${start.script}.`,
      `Check the path. It is relative to ${CONFIG_FILE}.`,
    );
  }
  return { name, folder, start, config };
}
