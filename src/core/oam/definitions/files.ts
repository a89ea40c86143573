import { readdir, stat } from 'node:fs/promises';
import { join, resolve, sep } from 'node:path';
import { groupBy } from '../../objects/collections.js';
import { collectProblems, type Problem } from '../../objects/errors.js';
import { readManifests } from '../../objects/manifests.js';
import { readTextFile, unreadable } from '../../objects/text.js';
import { headingOf, parseCueDefinition, versionOf } from './cue-file.js';
import type { DefinitionEntry } from './definition.js';
import { entriesOfObjects } from './object.js';

const CANDIDATE_FILE = /\.(cue|ya?ml|json)$/;
const DEFINITION_KIND =
  /\bkind["']?\s*:\s*["']?((Component|Workload|Trait|Policy|WorkflowStep)Definition|DefinitionRevision)\b/;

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
    if (found?.length === 0) problems.push(noDefinitions(target));
    entries.push(...(found ?? []));
  }
  return entries;
}

async function entriesOfTarget(target: string, cwd: string, problems: Problem[]): Promise<DefinitionEntry[]> {
  const files = await filesBelow(target, cwd);
  if (!files) return entriesOfFile(target, cwd, problems);
  const entries: DefinitionEntry[] = [];
  const faults: Problem[] = [];
  for (const file of files) {
    const fileFaults: Problem[] = [];
    const found = await collectProblems(fileFaults, () => entriesOfFile(file, cwd, problems));
    // In a catalog the last entry wins, so those of the preferred files go last.
    if (found) entries.unshift(...found);
    if (fileFaults[0]) faults.push(fileFaults[0]);
  }
  problems.push(...passedOver(faults));
  return entries;
}

/** One warning for all the files that share a fault, since a Helm chart has dozens of templates. */
function passedOver(faults: readonly Problem[]): Problem[] {
  const groups = groupBy(faults, ({ message }) => message);
  return [...groups.values()].flatMap(([first, ...others]): Problem[] => {
    if (!first) return [];
    const files = others.length > 0 ? `this file and ${others.length} more like it` : 'this file';
    const next = 'Correct it if you need its definition, or name a narrower folder.';
    return [{ ...first, severity: 'warning', message: `Passed over ${files}. ${first.message}`, next }];
  });
}

/**
 * Lists a folder's files with the preferred ones first. Alphabetical order already puts `internal` before `registry`
 * and `addons` before `experimental`, so only `deprecated` is moved, to the end. Gives undefined for a file.
 */
async function filesBelow(target: string, cwd: string): Promise<string[] | undefined> {
  const isPrivate = (part: string): boolean => part.startsWith('.') || part === 'node_modules';
  try {
    if (!(await stat(resolve(cwd, target))).isDirectory()) return undefined;
    const names = await readdir(resolve(cwd, target), { recursive: true });
    const candidates = names.filter((name) => CANDIDATE_FILE.test(name) && !name.split(sep).some(isPrivate));
    const rank = (name: string): number => Number(name.split(sep).includes('deprecated'));
    const ranked = candidates.sort().sort((first, second) => rank(first) - rank(second));
    return ranked.map((name) => join(target, name));
  } catch (error) {
    throw unreadable(target, error);
  }
}

async function entriesOfFile(file: string, cwd: string, warnings: Problem[]): Promise<DefinitionEntry[]> {
  const text = await readTextFile(resolve(cwd, file), file);
  if (!file.endsWith('.cue')) {
    return DEFINITION_KIND.test(text) ? entriesOfObjects(readManifests(text, file, warnings), 'user') : [];
  }
  const options = { file };
  const { name, kind } = headingOf(text, options) ?? {};
  if (name === undefined || kind === undefined) return [];
  const parse: DefinitionEntry['parse'] = () => parseCueDefinition(text, { name, kind }, file);
  return [{ name, kind, version: versionOf(text, name, options), source: 'user', origin: { file }, parse }];
}

function noDefinitions(target: string): Problem {
  return {
    severity: 'warning',
    code: 'oam/no-definitions',
    message: 'There is no component, trait, policy or step definition here.',
    at: { file: target },
    next: 'A .cue definition has a header with `type: "component"`, "trait", "policy" or "workflow-step", and a `template`.',
  };
}
