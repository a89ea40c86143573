import { posix, sep } from 'node:path';
import type { Finding, NotChecked } from '../checks/types.js';
import { groupBy } from '../objects/collections.js';
import type { Problem } from '../objects/errors.js';
import { shortList } from '../objects/wording.js';
import { worstFirst } from './dangers/index.js';
import type { BaseName, Change, Danger, EnvironmentReview, NewFinding, Restart, Review } from './types.js';

/** `environment` is set only where there are several. */
export type Scoped<T> = T & { environment?: string };

/** A review as `--json` prints it. It holds no Secret value. */
export interface Report {
  base: BaseName;
  environments: { name: string; status: EnvironmentReview['status']; baseProblems?: Problem[] }[];
  findings: NewFinding[];
  fixed: Finding[];
  oldFindings: number;
  dangers: Scoped<Danger>[];
  restarts: Scoped<Restart>[];
  changes: Scoped<Change>[];
  notChecked: NotChecked[];
}

export function reportOf({ base, environments }: Review): Report {
  const all = <T>(itemsOf: (environment: EnvironmentReview) => T[]): Scoped<T>[] =>
    environments.flatMap((each) => {
      const environment = environments.length > 1 ? each.name : undefined;
      return itemsOf(each).map((item) => ({ ...item, environment }));
    });
  return {
    base,
    environments: environments.map(({ name, status, baseProblems }) => {
      return { name, status, baseProblems: baseProblems.length > 0 ? baseProblems : undefined };
    }),
    findings: all(({ findings }) => findings),
    fixed: all(({ fixed }) => fixed),
    oldFindings: environments.reduce((sum, { oldFindings }) => sum + oldFindings, 0),
    dangers: all(({ dangers }) => dangers).sort(worstFirst),
    restarts: all(({ restarts }) => restarts),
    changes: all(({ changes }) => changes),
    notChecked: all(({ notChecked }) => notChecked),
  };
}

/** The new findings and the dangers, for a code host to show beside the source, with paths from the repository's root. */
export function annotationsOf(review: Review): Finding[] {
  const { findings, dangers } = reportOf(review);
  const warnings = dangers.map(({ id, ...danger }): Finding => {
    return { ...danger, severity: 'warning', check: 'runtime', holder: id, target: id };
  });
  return oncePerLine([...findings, ...warnings]).map((finding) => {
    const { file } = finding.at;
    const fromRoot =
      file && !posix.isAbsolute(file) ? posix.join(review.prefix, file.replaceAll(sep, '/')) : file;
    return { ...finding, at: { ...finding.at, file: fromRoot } };
  });
}

/** GitHub shows only ten annotations of a step, so what many environments say about one line is said once. */
function oncePerLine(findings: readonly Finding[]): Finding[] {
  const groups = groupBy(findings, ({ code, part, at, holder }) => {
    return JSON.stringify([code, part, at, holder.slice(holder.indexOf('/'))]);
  });
  return [...groups.values()].flatMap((alike) => {
    const environments = [...new Set(alike.flatMap(({ environment }) => environment ?? []))];
    const ofFirst = alike.filter(({ environment }) => environment === alike[0]?.environment);
    return ofFirst.map((finding) => ({ ...finding, environment: shortList(environments, 3) || undefined }));
  });
}
