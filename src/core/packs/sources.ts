import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isRulesFile } from '../graph/table/load.js';
import { UserError } from '../objects/errors.js';
import { isRemote, METADATA_FILE } from './layout.js';

/** Tells packs from YAML rules, which the same flag takes. */
export function splitSources(
  sources: readonly string[],
  cwd: string,
): { yaml: string[]; packSources: string[] } {
  const all = [...new Set(sources.flatMap((source) => expandSource(source, cwd)))];
  return {
    yaml: all.filter((source) => !isPack(source, cwd)),
    packSources: all.filter((source) => isPack(source, cwd)),
  };
}

function isPack(source: string, cwd: string): boolean {
  return isRemote(source) || existsSync(resolve(cwd, source, METADATA_FILE));
}

/** A pack's metadata file means that pack. A folder that contains packs means all the packs and rule files in it. */
function expandSource(source: string, cwd: string): string[] {
  if (isPack(source, cwd)) return [source];
  if (basename(source) === METADATA_FILE && isPack(dirname(source), cwd)) return [dirname(source)];
  if (source.endsWith('.rego')) {
    throw new UserError('A Rego file does not say which objects it is for.', {
      code: 'pack/rego-file',
      at: { file: source },
      next: `Name the folder of its pack, which has a ${METADATA_FILE}.`,
    });
  }
  const inside = namesIn(resolve(cwd, source)).map((name) => join(source, name));
  if (!inside.some((path) => isPack(path, cwd))) return [source];
  return inside.filter((path) => isPack(path, cwd) || isRulesFile(path));
}

/** A path that is not a readable folder goes to the loader of YAML rules, which reports the reason. */
function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}
