import { Flags } from '@oclif/core';
import { CheckCommand, checkFromFlags, findingsFlags } from '../cli/check-command.js';
import { repeatable } from '../cli/flags.js';
import { graphFlags } from '../cli/graph-flags.js';
import { writeOutput } from '../cli/output-file.js';
import {
  applyBaseline,
  baselineOf,
  formatBaseline,
  narrowBaseline,
  readBaseline,
} from '../core/checks/baseline.js';
import { CHECK_NAMES, type CheckResult } from '../core/checks/types.js';
import { render } from '../core/sources/render.js';
import { printNote } from '../ui/output.js';
import { count } from '../ui/text.js';

export default class Check extends CheckCommand {
  static override summary = 'Find what the API server would refuse and what would not work, with no cluster.';
  static override description =
    `Checks every environment of the sources. An error is something that will fail, and a warning something that may. Exits with 1 if there is an error.

To silence a finding, give its object the annotation keelson.dev/ignore with the value "CODE: reason".`;
  static override examples = [
    '<%= config.bin %> check',
    '<%= config.bin %> check -f manifests --kubernetes-version 1.33 --crds crds',
    '<%= config.bin %> check --env overlays/prod --only references,network',
    '<%= config.bin %> check --baseline keelson-baseline.json --update-baseline',
  ];
  static override flags = {
    ...graphFlags,
    only: Flags.option({ options: CHECK_NAMES })({
      summary: 'Run only these checks.',
      delimiter: ',',
      ...repeatable,
    }),
    crds: Flags.string({
      summary: 'File or folder of CustomResourceDefinitions to check custom resources against.',
      helpValue: 'PATH',
      ...repeatable,
    }),
    baseline: Flags.string({
      summary: "Accept the findings that this file lists. If there is no such file, write today's into it.",
      helpValue: 'FILE',
    }),
    'update-baseline': Flags.boolean({
      summary: "Accept all of today's findings, and write them into the baseline.",
      dependsOn: ['baseline'],
      // The file would lose the findings of whatever was left out.
      exclusive: ['only', 'env'],
    }),
    ...findingsFlags,
  };

  async run(): Promise<CheckResult> {
    const { flags } = await this.parse(Check);
    return this.printFindings(flags, async () => {
      const crds = flags.crds && (await render({ files: flags.crds, cwd: process.cwd() }));
      const result = await checkFromFlags(flags, {
        only: flags.only,
        kubernetesVersion: flags['kubernetes-version'],
        crds: crds?.objects.map(({ object }) => object),
      });
      if (flags.baseline === undefined) return result;
      if (flags['update-baseline']) return updateBaseline(flags.baseline, result);
      return useBaseline(flags.baseline, result, flags);
    });
  }
}

async function updateBaseline(file: string, result: CheckResult): Promise<CheckResult> {
  const baseline = baselineOf(result);
  await writeOutput(file, formatBaseline(baseline));
  return applyBaseline(result, baseline).result;
}

async function useBaseline(
  file: string,
  checked: CheckResult,
  { env, only }: { env?: string; only?: readonly string[] },
): Promise<CheckResult> {
  const baseline = await readBaseline(file);
  if (!baseline) {
    // This run still fails on its errors. Otherwise a misspelt path would keep a pipeline green for good.
    await writeOutput(file, formatBaseline(baselineOf(checked)));
    printNote('Later runs with this baseline accept these findings.');
    return checked;
  }
  const { result, fixed } = applyBaseline(checked, env ? narrowBaseline(baseline, env) : baseline);
  if (fixed > 0 && !only) {
    const gone = count(fixed, 'finding that is gone', 'findings that are gone');
    printNote(`The baseline lists ${gone}. Run with --update-baseline to bring it up to date.`);
  }
  return result;
}
