import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { onExit } from 'signal-exit';
import type { Problem } from '../../objects/errors.js';
import type { Origin } from '../../objects/origin.js';
import type { AppFile } from '../output/file.js';
import { collectFiles } from './collect.js';
import type { ConstructApp } from './config.js';
import { execute, problemsIn, type RunContext } from './process.js';
import { findValidations, runValidations } from './validations.js';

export interface AppRun {
  files: AppFile[];
  warnings: Problem[];
  /** Absolute paths of the app's own modules, and of the files that it included. */
  inputs: string[];
}

export interface RunOptions {
  /** Paths in origins are relative to this. */
  cwd: string;
  /** Makes the app write `construct-metadata.json`, the only source of construct paths for other languages. */
  recordMetadata?: boolean;
  /** Whether to run the `validations` of `cdk8s.yaml`. Default: unless $CDK8S_VALIDATE is "false". */
  validate?: boolean;
}

/** Runs an app in a process of its own, and returns what it wrote. The app's output folder is not touched. */
export async function runApp(app: ConstructApp, options: RunOptions): Promise<AppRun> {
  const { cwd, recordMetadata, validate = process.env.CDK8S_VALIDATE !== 'false' } = options;
  const validations = validate ? findValidations(app) : [];
  const runFolder = realpathSync(mkdtempSync(join(tmpdir(), 'keelson-run-')));
  const cleanUp = (): void => rmSync(runFolder, { recursive: true, force: true });
  // The folder holds Secrets, so an interrupted run must not leave it.
  const removeExitHook = onExit(cleanUp, { alwaysLast: true });
  const context: RunContext = {
    runFolder,
    shown: (origin = {}) => ({ ...origin, file: shownFile(origin, app, cwd) }),
  };
  try {
    const defaultOutdir = join(runFolder, 'out');
    mkdirSync(defaultOutdir);
    const events = await execute(app, context, {
      CDK8S_OUTDIR: defaultOutdir,
      ...((recordMetadata || validations.length > 0) && { CDK8S_RECORD_CONSTRUCT_METADATA: 'true' }),
    });
    const syntheses = events.filter((event) => event.type === 'synthesis');
    const readWarnings: Problem[] = [];
    const files = collectFiles({
      app,
      defaultOutdir,
      syntheses,
      shown: context.shown,
      warnings: readWarnings,
    });
    const validationWarnings = await runValidations(validations, files, app, context);
    return {
      files,
      warnings: [
        ...(app.config?.unknownSettings() ?? []),
        ...problemsIn(events, 'warning', context),
        ...readWarnings,
        ...validationWarnings,
      ],
      inputs: [...new Set(events.flatMap((event) => (event.type === 'input' ? [event.path] : [])))],
    };
  } finally {
    removeExitHook();
    cleanUp();
  }
}

function shownFile({ file }: Origin, app: ConstructApp, cwd: string): string {
  if (!file) return app.name;
  // A URL, or a stand-in name such as `<helm template …>`, stays as it is.
  return /^(https?:|<)/.test(file) ? file : relative(cwd, resolve(app.folder, file));
}
