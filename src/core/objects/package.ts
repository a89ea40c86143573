import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** A path inside the installed package, such as `packagePath('templates', 'definitions')`. */
export function packagePath(...parts: string[]): string {
  // This module lies at one depth in src/ and at another once bundled.
  let folder = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(folder, 'bin', 'run.js')) && folder !== dirname(folder)) folder = dirname(folder);
  return join(folder, ...parts);
}
