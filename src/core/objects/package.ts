import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** A path inside the installed package, such as `packagePath('templates', 'definitions')`. */
export function packagePath(...parts: string[]): string {
  // The depth of this module differs between src/ and the bundles, so search upwards for the root.
  let folder = import.meta.dirname;
  while (!existsSync(join(folder, 'bin', 'run.js')) && folder !== dirname(folder)) folder = dirname(folder);
  return join(folder, ...parts);
}
