import { didYouMean } from '../../objects/suggest.js';
import type { Devfile } from '../model/devfile.js';
import type { GitSource } from '../model/projects.js';
import { at } from '../places.js';
import { joinWords, quote, type Report } from '../report.js';

export function checkGitSources(devfile: Devfile, report: Report): void {
  for (const { name, git, github } of [...(devfile.projects ?? []), ...(devfile.dependentProjects ?? [])]) {
    checkRemotes(git ?? github, `project ${quote(name)}`, 'several', report);
  }
  for (const { name, git, github } of devfile.starterProjects ?? []) {
    checkRemotes(git ?? github, `starter project ${quote(name)}`, 'one', report);
  }
  for (const { name, image } of devfile.components ?? []) {
    checkRemotes(image?.dockerfile?.git, `Dockerfile of the component ${quote(name)}`, 'one', report);
  }
}

function checkRemotes(
  git: GitSource | undefined,
  title: string,
  allowed: 'one' | 'several',
  report: Report,
): void {
  if (!git) return;
  const remotes = Object.keys(git.remotes);
  const chosen = git.checkoutFrom?.remote;
  const refuse = (fault: string, next: string): void => {
    report.error('git-remotes', { message: `The ${title} ${fault}.`, at: at(git, 'remotes'), next });
  };
  if (remotes.length === 0) {
    refuse('has no remote', 'Add one, such as `origin: <URL>`.');
    return;
  }
  const choices = joinWords(remotes.map(quote), 'or');
  if (remotes.length > 1 && allowed === 'one') {
    refuse(`has ${remotes.length} remotes, but may have only one`, `Keep ${choices}.`);
  } else if (remotes.length > 1 && chosen === undefined) {
    refuse(
      'has several remotes, and does not say which to check out',
      `Set checkoutFrom.remote to ${choices}.`,
    );
  }
  if (chosen !== undefined && !remotes.includes(chosen)) {
    report.error('unknown-remote', {
      message: `The ${title} checks out from ${quote(chosen)}, which is not among its remotes.`,
      at: at(git.checkoutFrom ?? git, 'remote'),
      next: didYouMean(chosen, remotes) ?? `Use ${choices}.`,
    });
  }
}
