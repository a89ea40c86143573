import { readdir, stat } from 'node:fs/promises';
import { join, resolve, sep } from 'node:path';
import { collectProblems, type Problem } from '../../objects/errors.js';
import { objectsIn } from '../../objects/manifests.js';
import { readTextFile, unreadable } from '../../objects/text.js';
import { readDocuments } from '../../objects/yaml/read.js';
import { headingOf, parseCueDefinition } from './cue-file.js';
import type { DefinitionEntry } from './definition.js';
import { entriesOfObjects } from './object.js';
import { sharedPackage } from './shared-packages.js';

const CANDIDATE_FILE = /\.(cue|ya?ml|json)$/;
const DEFINITION_KIND = /\bkind["']?\s*:\s*["']?(Component|Workload|Trait|Policy)Definition\b/;

/**
 * The definitions in files and folders, in order. A folder such as KubeVela's catalog holds much else,
 * so a file there that cannot be read is a warning.
 */
export async function readDefinitionFiles(
  targets: readonly string[],
  cwd: string,
  problems: Problem[],
): Promise<DefinitionEntry[]> {
  const entries: DefinitionEntry[] = [];
  for (const target of new Set(targets)) {
    const found = await collectProblems(problems, () => entriesOfTarget(target, cwd, problems));
    if (found?.length === 0) problems.push(holdsNone(target));
    entries.push(...(found ?? []));
  }
  return entries;
}

async function entriesOfTarget(target: string, cwd: string, problems: Problem[]): Promise<DefinitionEntry[]> {
  const files = await filesBelow(target, cwd);
  if (!files) return entriesOfFile(target, cwd);
  const entries: DefinitionEntry[] = [];
  // The entry that is added last wins. KubeVela's folders hold their current types in the first path:
  // `internal` before `registry`, and `addons` before `experimental`.
  for (const file of files.toReversed()) {
    const faults: Problem[] = [];
    entries.push(...((await collectProblems(faults, () => entriesOfFile(file, cwd))) ?? []));
    const [fault] = faults;
    if (fault)
      problems.push({ ...fault, severity: 'warning', message: `Passed over this file. ${fault.message}` });
  }
  return entries;
}

/** Undefined if the target is itself a file. */
async function filesBelow(target: string, cwd: string): Promise<string[] | undefined> {
  const isPrivate = (part: string): boolean => part.startsWith('.') || part === 'node_modules';
  try {
    if (!(await stat(resolve(cwd, target))).isDirectory()) return undefined;
    const names = await readdir(resolve(cwd, target), { recursive: true });
    const candidates = names.filter((name) => CANDIDATE_FILE.test(name) && !name.split(sep).some(isPrivate));
    return candidates.sort().map((name) => join(target, name));
  } catch (error) {
    throw unreadable(target, error);
  }
}

async function entriesOfFile(file: string, cwd: string): Promise<DefinitionEntry[]> {
  const text = await readTextFile(resolve(cwd, file), file);
  if (!file.endsWith('.cue')) {
    return DEFINITION_KIND.test(text) ? entriesOfObjects(objectsIn(readDocuments(text, file)), 'user') : [];
  }
  const options = { file, packages: sharedPackage };
  const { name, kind } = headingOf(text, options) ?? {};
  if (name === undefined || kind === undefined) return [];
  const parse: DefinitionEntry['parse'] = () => parseCueDefinition(text, { name, kind }, options);
  return [{ name, kind, source: 'user', origin: { file }, parse }];
}

function holdsNone(target: string): Problem {
  return {
    severity: 'warning',
    code: 'oam/no-definitions',
    message: 'There is no component, trait or policy definition here.',
    at: { file: target },
    next: 'A .cue definition has a header with `type: "component"`, "trait" or "policy", and a `template`.',
  };
}
