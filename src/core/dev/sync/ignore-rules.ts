import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { dirname, join, posix, relative, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { systemCodeOf } from '../../objects/errors.js';
import { COPIED_LIST } from './copied-list.js';

export const IGNORE_FILE = '.gitignore';

/** Vim, Emacs and JetBrains editors write these while one types, and each would restart the app. */
const EDITOR_FILES = ['.*.sw[a-p]', '*~', '.#*', '\\#*#', '*___jb_tmp___', '*___jb_old___'];

/** What git would ignore in a folder. Each `.gitignore` is read once, when it is first needed. */
export class IgnoreRules {
  /** The root of the repository, whose rules reach into the source folder. */
  readonly #top: string;
  /** From there to the source folder. */
  readonly #prefix: string;
  readonly #byFolder = new Map<string, Ignore>();

  constructor(root: string) {
    this.#top = repositoryOf(root) ?? root;
    this.#prefix = relative(this.#top, root).replaceAll(sep, '/');
    // A folder that its repository ignores as a whole is no part of it, and has only its own rules.
    if (this.#prefix !== '' && this.#matches(this.#prefix, true)) {
      this.#top = root;
      this.#prefix = '';
      this.#byFolder.clear();
    }
  }

  /** `path` is relative to the source folder, with forward slashes. */
  ignores(path: string, isFolder: boolean): boolean {
    return (
      path === COPIED_LIST ||
      path.split('/').includes('.git') ||
      this.#matches(posix.join(this.#prefix, path), isFolder)
    );
  }

  #matches(path: string, isFolder: boolean): boolean {
    return this.#rulesIn(posix.dirname(path)).ignores(isFolder ? `${path}/` : path);
  }

  #rulesIn(folder: string): Ignore {
    const known = this.#byFolder.get(folder);
    if (known) return known;
    const inherited =
      folder === '.'
        ? noRules()
            .add(EDITOR_FILES)
            .add(patternsIn(join(this.#top, '.git/info/exclude')))
        : this.#rulesIn(posix.dirname(folder));
    const own = patternsIn(join(this.#top, folder, IGNORE_FILE)).map((pattern) => rebase(pattern, folder));
    const rules = own.length > 0 ? noRules().add(inherited).add(own) : inherited;
    this.#byFolder.set(folder, rules);
    return rules;
  }
}

function noRules(): Ignore {
  return ignore({ ignorecase: false, allowRelativePaths: true });
}

function repositoryOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder));
}

function patternsIn(file: string): string[] {
  try {
    // Git does not follow a link here either.
    if (!lstatSync(file).isFile()) return [];
    const lines = new TextDecoder().decode(readFileSync(file)).split(/\r?\n/);
    return lines.filter((line) => line.trim() !== '' && !line.startsWith('#'));
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(systemCodeOf(error) ?? '')) return [];
    throw error;
  }
}

/** Rewrites a folder's pattern for the top, so that one list decides and a deeper rule can undo a higher one. */
function rebase(line: string, folder: string): string {
  if (folder === '.') return line;
  const negation = line.startsWith('!') ? '!' : '';
  const pattern = line.slice(negation.length);
  const isAnchored = pattern.trimEnd().slice(0, -1).includes('/');
  const literalFolder = folder.replace(/[\\*?[\]]/g, '\\$&');
  return `${negation}/${literalFolder}/${isAnchored ? pattern.replace(/^\//, '') : `**/${pattern}`}`;
}
