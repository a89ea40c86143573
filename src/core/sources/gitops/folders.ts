import { join } from 'node:path';
import { isFolder } from '../../objects/folders.js';
import { findKustomization } from '../kustomize/references.js';
import { childrenOf } from '../paths.js';

/**
 * The files below a folder, as relative paths. `subfolders` says what becomes of a folder inside it: `flux`
 * lists one that has a kustomization as a whole. Links to folders are not followed, and hidden files are left out.
 */
export function filesBelow(folder: string, subfolders: 'skip' | 'enter' | 'flux'): string[] {
  return childrenOf({ name: folder, path: folder })
    .filter(({ name }) => !name.startsWith('.'))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (!isFolder(path)) return entry.name;
      if (subfolders === 'flux' && findKustomization(path)) return entry.name;
      if (subfolders === 'skip' || entry.isSymbolicLink()) return [];
      return filesBelow(path, subfolders).map((inner) => `${entry.name}/${inner}`);
    });
}
