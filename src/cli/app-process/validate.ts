/** Runs the validation plugins of a `cdk8s.yaml`, with the context that cdk8s-cli gives them. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Problem } from '../../core/objects/errors.js';
import type { Origin } from '../../core/objects/origin.js';
import { readDocuments } from '../../core/objects/yaml/read.js';
import {
  recordEvent,
  runFolder,
  VALIDATION_JOB_FILE,
  type ValidationJob,
  type ValidationPlugin,
} from '../../core/synth/run/channel.js';

interface Violation {
  ruleName: string;
  recommendation: string;
  fix: string;
  violatingResources: { resourceName: string; manifestPath: string; locations: string[] }[];
}

class Report {
  readonly violations: Violation[] = [];
  /** A plugin that never submits has not passed. */
  success = false;

  addViolation(violation: Violation): void {
    this.violations.push(violation);
  }

  submit(status: 'success' | 'failure'): void {
    this.success = status === 'success';
  }
}

async function runPlugin(plugin: ValidationPlugin, { manifests }: ValidationJob): Promise<Report> {
  const module = await import(pathToFileURL(plugin.path).href);
  const Plugin = module[plugin.className] ?? module.default?.[plugin.className];
  if (!Plugin) throw new Error(`The validation ${plugin.name} exports no class ${plugin.className}.`);
  const report = new Report();
  const paths = manifests.flatMap(({ origins }) =>
    origins.map(([name, at]) => [name, { path: at.construct }]),
  );
  await new Plugin(plugin.properties).validate({
    manifests: manifests.map(({ path }) => path),
    pkg: plugin.name,
    version: plugin.version,
    metadata: Object.fromEntries(paths),
    report,
    logger: console,
    parseManifest: (path: string) =>
      readDocuments(readFileSync(path, 'utf8'), path, 'kubectl', []).map(({ value }) => value),
  });
  return report;
}

function problemsOf(name: string, report: Report, job: ValidationJob): Problem[] {
  const base = { severity: report.success ? 'warning' : 'error', code: 'synth/validation' } as const;
  const origins = new Map(job.manifests.map(({ path, origins }) => [path, new Map<string, Origin>(origins)]));
  const problems = report.violations.flatMap(({ ruleName, recommendation, fix, violatingResources }) => {
    return violatingResources.map(({ resourceName, manifestPath, locations }) => ({
      ...base,
      message: `${name}: ${resourceName} breaks the rule "${ruleName}" at ${locations.join(', ')}. ${recommendation}`,
      at: origins.get(manifestPath)?.get(resourceName),
      next: fix,
    }));
  });
  const isUnexplained = !report.success && problems.length === 0;
  return isUnexplained ? [{ ...base, message: `The validation ${name} did not report success.` }] : problems;
}

async function validate(job: ValidationJob): Promise<void> {
  for (const plugin of job.plugins) {
    const report = await runPlugin(plugin, job);
    for (const problem of problemsOf(plugin.name, report, job)) recordEvent({ type: 'violation', problem });
  }
}

// A rejection ends the process, and the preload reports it.
void validate(JSON.parse(readFileSync(join(runFolder ?? '.', VALIDATION_JOB_FILE), 'utf8')));
