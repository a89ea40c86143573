import type { CheckOptions } from '../checks/run.js';
import type { CheckResult } from '../checks/types.js';
import { Graph } from '../graph/store/graph.js';
import { checkOpenGraph } from '../inspect/findings.js';
import { type OpenOptions, openEnvironment } from '../inspect/open.js';
import { KeelsonError, type Problem } from '../objects/errors.js';
import type { SourcedObject } from '../objects/object.js';
import type { Unseen } from '../objects/unseen.js';
import type { Environment } from '../sources/types.js';

export interface SideOptions extends Omit<OpenOptions, 'live'> {
  checks?: CheckOptions;
}

/** One environment, rendered and checked, at the base or in the working tree. */
export interface Side {
  readonly graph: Graph;
  readonly objects: readonly SourcedObject[];
  readonly unseen: readonly Unseen[];
  readonly checked: Pick<CheckResult, 'findings' | 'notChecked'>;
  readonly warnings: Problem[];
}

/** Renders and checks one side. A failure is a result too, so that other environments are still compared. */
export async function openSide(
  environment: Environment | undefined,
  options: SideOptions,
): Promise<Side | { problems: Problem[] }> {
  if (!environment) return emptySide();
  try {
    const opened = await openEnvironment(environment, { ...options, sources: environment.context });
    const { objects = [], unseen = [] } = opened.inputs.sources ?? {};
    const checked = await checkOpenGraph(opened, options.checks);
    return { graph: opened.graph, objects, unseen, checked, warnings: opened.warnings };
  } catch (error) {
    if (!(error instanceof KeelsonError)) throw error;
    return { problems: error.problems.filter(({ severity }) => severity === 'error') };
  }
}

function emptySide(): Side {
  const checked = { findings: [], notChecked: [] };
  return { graph: new Graph(), objects: [], unseen: [], checked, warnings: [] };
}
