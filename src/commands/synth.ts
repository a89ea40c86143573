import { resolve } from 'node:path';
import { Flags, type Interfaces } from '@oclif/core';
import { cdk8sScriptFlags } from '../cli/cdk8s-flags.js';
import { KeelsonCommand } from '../cli/command.js';
import { clusterFlags, outputFlag, sourceFlags, sourceOptions } from '../cli/flags.js';
import { tuneForOnePass } from '../cli/one-pass.js';
import type { Round } from '../core/sources/reload.js';
import { synthesize } from '../core/sources/synthesize.js';
import { asStream, type Output, type Written, writeOutput } from '../core/synth/output/write.js';
import { printNote } from '../ui/output.js';
import { count, printable } from '../ui/text.js';

type SynthFlags = Interfaces.InferredFlags<typeof Synth.flags>;

interface SynthResult {
  objects: unknown[];
  files?: string[];
}

export default class Synth extends KeelsonCommand {
  static override summary = 'Turn any source into native Kubernetes objects.';
  static override description =
    'Runs construct apps, renders Appfiles, Applications and devfiles, and writes the objects to dist/. ' +
    'Only what an earlier run wrote there is replaced, and only if this run succeeds. ' +
    'In a cdk8s project it reads cdk8s.yaml and writes the files that cdk8s would.';
  static override examples = [
    '<%= config.bin %> synth',
    '<%= config.bin %> synth -f main.ts --watch',
    '<%= config.bin %> synth -f devfile.yaml --stdout | kubectl apply -f -',
    '<%= config.bin %> synth -f vela.yaml --stage application --stdout',
    '<%= config.bin %> synth --format helm --chart-version 1.0.0 -o chart',
  ];
  static override flags = {
    ...sourceFlags,
    ...clusterFlags,
    ...cdk8sScriptFlags,
    output: { ...outputFlag, summary: 'Folder to write to. Default: dist.' },
    stdout: Flags.boolean({
      char: 'p',
      summary: 'Print the objects instead of writing files.',
      exclusive: ['output', 'format'],
    }),
    watch: Flags.boolean({
      char: 'w',
      summary: 'Synthesize again whenever a source is saved.',
      exclusive: ['json'],
    }),
    'strip-cluster-namespaces': Flags.boolean({ summary: 'Leave the namespace off cluster-scoped kinds.' }),
    format: Flags.option({ options: ['plain', 'helm'] as const })({
      summary: 'Write plain manifests, or a Helm chart.',
    }),
    'chart-version': Flags.string({
      summary: "The Helm chart's version.",
      helpValue: 'SEMVER',
      helpGroup: 'HELM',
    }),
    'chart-api-version': Flags.option({ options: ['v1', 'v2'] as const })({
      summary: "The Helm chart's API version. Default: v2.",
      helpGroup: 'HELM',
    }),
    app: Flags.string({
      char: 'a',
      summary: 'Command that runs a construct app, in place of the one in cdk8s.yaml.',
      helpValue: 'COMMAND',
      helpGroup: 'CDK8S',
      exclusive: ['file'],
    }),
    validate: Flags.boolean({
      summary: 'Run the validations that cdk8s.yaml lists, as is the default.',
      helpGroup: 'CDK8S',
      allowNo: true,
    }),
    stage: Flags.option({ options: ['application', 'configuration'] as const })({
      summary: 'Stop at this OAM stage.',
      helpGroup: 'OAM',
    }),
    'oam-version': Flags.option({ options: ['v1beta1', 'v1alpha2'] as const })({
      summary: 'API version of the OAM Application.',
      helpGroup: 'OAM',
    }),
  };

  async run(): Promise<SynthResult> {
    const { flags } = await this.parse(Synth);
    if (flags.watch) return this.watch(flags);
    tuneForOnePass();
    const { output, written } = await this.synthesize(flags);
    const objects = output.files.flatMap(({ documents }) => documents.map(({ value }) => value));
    return { objects, files: written?.written };
  }

  private async synthesize(flags: SynthFlags): Promise<{ output: Output; written?: Written }> {
    const output = await synthesize({
      ...sourceOptions(flags),
      stage: flags.stage,
      oamVersion: flags['oam-version'],
      command: flags.app,
      validate: flags.validate,
      stripClusterNamespaces: flags['strip-cluster-namespaces'],
    });
    this.report(output.warnings);
    if (flags.stdout || (this.jsonEnabled() && !flags.output && !flags.format)) {
      this.print(() => asStream(output));
      return { output };
    }
    const written = await writeOutput(output, {
      cwd: process.cwd(),
      folder: flags.output,
      format: flags.format,
      chartVersion: flags['chart-version'],
      chartApiVersion: flags['chart-api-version'],
    });
    this.report(written.warnings);
    this.print(() => written.written.map(printable).join('\n'));
    if (!this.jsonEnabled()) printNote(summary(output, written));
    return { output, written };
  }

  private async watch(flags: SynthFlags): Promise<SynthResult> {
    const { reloadOnChange, rootsOf } = await import('../core/sources/reload.js');
    const round = async (): Promise<Round> => {
      const { output, written } = await this.synthesize(flags);
      const touched = written ? [...written.written, ...written.removed] : [];
      return { inputs: output.inputs, outputs: touched.map((file) => resolve(file)) };
    };
    await reloadOnChange(round, {
      cwd: process.cwd(),
      roots: rootsOf(sourceOptions(flags)),
      onFault: (problem) => this.report([problem]),
      onWatching: (problems) => {
        this.report(problems);
        printNote('Watching for changes. Press Ctrl-C to stop.');
      },
    });
    return { objects: [] };
  }
}

function summary({ files }: Output, { written, removed }: Written): string {
  const objects = files.reduce((sum, { documents }) => sum + documents.length, 0);
  const wrote = `Wrote ${count(objects, 'object')} to ${count(written.length, 'file')}`;
  return removed.length > 0 ? `${wrote}, and removed ${count(removed.length, 'stale file')}.` : `${wrote}.`;
}
