/** A path relative to the source folder, with forward slashes. */
export interface Entry {
  path: string;
  kind: 'file' | 'link' | 'folder';
}

/** Folders come before what they hold. A path that has changed its kind is both removed and added. */
export interface Changes {
  added: Entry[];
  modified: Entry[];
  removed: Entry[];
}

/** The path of the source folder itself. */
export const ROOT = '.';

export function hasChanges({ added, modified, removed }: Changes): boolean {
  return added.length + modified.length + removed.length > 0;
}
