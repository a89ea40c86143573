import { readdir, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { append } from '../../objects/data.js';
import { collectProblems, type Problem, throwIfErrors, UserError } from '../../objects/errors.js';
import { readTextFile, unreadable } from '../../objects/text.js';
import type { RulesFile } from './rules.js';
import { ReferenceTable } from './table.js';

/** The built-in table, extended by rules files and by folders of them. */
export async function loadTable(paths: readonly string[], cwd: string): Promise<ReferenceTable> {
  if (paths.length === 0) return new ReferenceTable();
  const { readRules } = await import('./read.js');
  const problems: Problem[] = [];
  const rules: RulesFile[] = [];
  for (const path of paths) {
    for (const file of (await collectProblems(problems, () => rulesFilesAt(path, cwd))) ?? []) {
      await collectProblems(problems, async () => {
        append(rules, readRules(await readTextFile(resolve(cwd, file), file), file));
      });
    }
  }
  throwIfErrors(problems);
  return new ReferenceTable(rules);
}

export function isRulesFile(name: string): boolean {
  return /\.(ya?ml|json)$/.test(name);
}

async function rulesFilesAt(path: string, cwd: string): Promise<string[]> {
  let names: string[];
  try {
    if (!(await stat(resolve(cwd, path))).isDirectory()) return [path];
    names = await readdir(resolve(cwd, path));
  } catch (error) {
    throw unreadable(path, error);
  }
  const files = names.filter(isRulesFile).sort();
  if (files.length > 0) return files.map((name) => join(path, name));
  throw new UserError('This folder has no rules file.', {
    code: 'rules/none',
    at: { file: path },
    next: 'Name a .yaml file, or a folder that has one. A Rego pack needs its metadata.yaml.',
  });
}
