import { accessSync, constants, lstatSync, readdirSync, type Stats } from 'node:fs';
import { join, posix } from 'node:path';
import { messageOf, type Problem, systemCodeOf } from '../../objects/errors.js';
import { type Changes, type Entry, ROOT } from './changes.js';
import { IgnoreRules } from './ignore-rules.js';

interface Node extends Entry {
  /** Differs whenever the content or the mode may. */
  version: string;
  children?: Map<string, Node>;
}

/** The files that belong in the container, as they were last seen. It never follows a link. */
export class SourceTree {
  readonly #top: Node = { path: ROOT, kind: 'folder', version: '', children: new Map() };
  #rules: IgnoreRules;

  constructor(
    readonly root: string,
    private readonly warn: (problem: Problem) => void,
  ) {
    this.#rules = new IgnoreRules(root);
  }

  get entries(): Entry[] {
    return [...descendantsOf(this.#top)];
  }

  ignores(path: string, isFolder: boolean): boolean {
    return this.#rules.ignores(path, isFolder);
  }

  rereadRules(): void {
    this.#rules = new IgnoreRules(this.root);
  }

  /** Looks at these paths and all below them, and at nothing else. */
  refresh(paths: Iterable<string>): Changes {
    const changes: Changes = { added: [], modified: [], removed: [] };
    for (const path of paths) {
      if (path === ROOT) this.#refreshChildren(this.#top, changes);
      else this.#refreshPath(path, changes);
    }
    return changes;
  }

  /** Goes down only through known folders that are still folders, since one may have become a link to elsewhere. */
  #refreshPath(path: string, changes: Changes): void {
    const names = path.split('/');
    let parent = this.#top;
    for (const [depth, name] of names.entries()) {
      const node = parent.children?.get(name);
      const goesOn = depth < names.length - 1 && node?.children && this.#inspect(node.path)?.children;
      if (!goesOn) {
        this.#refreshChild(parent, name, changes);
        return;
      }
      parent = node;
    }
  }

  #refreshChildren(folder: Node, changes: Changes): void {
    const present = this.#reading(folder.path, (absolute) => readdirSync(absolute)) ?? [];
    const names = new Set([...(folder.children?.keys() ?? []), ...present]);
    for (const name of names) this.#refreshChild(folder, name, changes);
  }

  #refreshChild(parent: Node, name: string, changes: Changes): void {
    const found = this.#inspect(posix.join(parent.path, name));
    let node = parent.children?.get(name);
    if (node && node.kind !== found?.kind) {
      changes.removed.push(node);
      for (const descendant of descendantsOf(node)) changes.removed.push(descendant);
      parent.children?.delete(name);
      node = undefined;
    }
    if (!found) return;
    if (!node) {
      node = found;
      parent.children?.set(name, node);
      changes.added.push(node);
    } else if (node.version !== found.version) {
      node.version = found.version;
      changes.modified.push(node);
    }
    if (node.children) this.#refreshChildren(node, changes);
  }

  /** Gives undefined for what is absent, ignored, unreadable or a special file such as a socket. */
  #inspect(path: string): Node | undefined {
    return this.#reading(path, (absolute): Node | undefined => {
      const stats = lstatSync(absolute);
      if (this.ignores(path, stats.isDirectory())) return undefined;
      if (stats.isDirectory()) return { path, kind: 'folder', version: '', children: new Map() };
      if (stats.isSymbolicLink()) return { path, kind: 'link', version: versionOf(stats) };
      if (!stats.isFile()) return undefined;
      accessSync(absolute, constants.R_OK);
      return { path, kind: 'file', version: versionOf(stats) };
    });
  }

  #reading<T>(path: string, read: (absolute: string) => T): T | undefined {
    try {
      return read(join(this.root, path));
    } catch (error) {
      const code = systemCodeOf(error);
      if (code === undefined) throw error;
      if (code === 'ENOENT' || code === 'ENOTDIR') return undefined;
      this.warn({
        severity: 'warning',
        code: 'dev/unreadable',
        message: `This is not copied: ${messageOf(error)}.`,
        at: { file: path },
        next: 'Make it readable, or list it in .gitignore.',
      });
      return undefined;
    }
  }
}

function versionOf({ ino, size, mode, mtimeMs, ctimeMs }: Stats): string {
  return [ino, size, mode, mtimeMs, ctimeMs].join();
}

function* descendantsOf(node: Node): Generator<Node> {
  for (const child of node.children?.values() ?? []) {
    yield child;
    yield* descendantsOf(child);
  }
}
