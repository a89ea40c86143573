import { stripVTControlCharacters } from 'node:util';
import { Flags, type Interfaces } from '@oclif/core';
import { fromRepositoryTop, toGithubAnnotations, toSarif } from '../core/checks/annotations.js';
import type { CheckResult } from '../core/checks/types.js';
import { checkEnvironments, type EnvironmentCheckOptions } from '../core/inspect/check-environments.js';
import { uniqueBy } from '../core/objects/collections.js';
import { append } from '../core/objects/data.js';
import type { Problem } from '../core/objects/errors.js';
import { writeJson } from '../core/objects/json.js';
import { formatFindings } from '../ui/findings.js';
import { printProblems } from '../ui/problems.js';
import { KeelsonCommand } from './command.js';
import { outputFlag } from './flags.js';
import { type GraphFlagValues, withOpenOptions } from './graph-flags.js';
import { writeOutput } from './output-file.js';
import { formatOfFile } from './output-format.js';

const FORMATS = ['text', 'json', 'sarif', 'github'] as const;

export const findingsFlags = {
  format: Flags.option({ options: FORMATS })({
    summary: 'Output format. Default: told from the name of the --output file, else text.',
  }),
  'show-unknown': Flags.boolean({ summary: 'Warn of each reference that could not be checked.' }),
  output: outputFlag,
};

type FindingsFlagValues = Interfaces.InferredFlags<typeof findingsFlags>;

/** Checks every environment that the flags describe. A warning that several of them share is printed once. */
export async function checkFromFlags(
  flags: GraphFlagValues & FindingsFlagValues,
  options: EnvironmentCheckOptions,
): Promise<CheckResult> {
  const warnings: Problem[] = [];
  const result = await withOpenOptions(flags, (open) => {
    return checkEnvironments(open, {
      ...options,
      reportUnknown: flags['show-unknown'],
      onWarnings: (problems) => append(warnings, problems),
    });
  });
  printProblems(uniqueBy(warnings, (warning) => JSON.stringify(warning)));
  return result;
}

/** The base of `check` and `graph check`, which print their findings in the same formats. */
export abstract class CheckCommand extends KeelsonCommand {
  /** Chooses the format before it starts the work, so that a wrong file name fails at once. */
  protected async printFindings(
    flags: FindingsFlagValues,
    check: () => Promise<CheckResult>,
  ): Promise<CheckResult> {
    const format = flags.format ?? formatOfFile(flags.output, FORMATS) ?? (flags.json ? 'json' : 'text');
    const result = await check();
    const render = {
      text: () => formatFindings(result),
      json: () => writeJson(result, 2),
      sarif: () =>
        writeJson(toSarif(fromRepositoryTop(result.findings, process.cwd()), this.config.version), 2),
      github: () => toGithubAnnotations(fromRepositoryTop(result.findings, process.cwd())),
    }[format];
    if (flags.output) await writeOutput(flags.output, stripVTControlCharacters(render()));
    else this.print(render);
    if (result.findings.some(({ severity }) => severity === 'error')) this.markFailed();
    return result;
  }
}
