import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '../../objects/errors.js';
import type { KubeObject } from '../../objects/object.js';
import { writeYamlStream } from '../../objects/yaml/write.js';

/** Leaves the Application where `vela up` did. Only its owner may read it, since properties may be secret. */
export async function writeDeployFile(manifests: readonly KubeObject[], cwd: string): Promise<void> {
  const folder = join(cwd, '.vela');
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(join(folder, 'deploy.yaml'), writeYamlStream(manifests), { mode: 0o600 });
}

export function requireApplication(manifests: readonly KubeObject[]): void {
  if (manifests.length > 0) return;
  throw new UserError('--controller hands an Application to KubeVela, but the sources have none.', {
    code: 'up/no-application',
    next: 'Name an Appfile or an Application with -f, or leave out --controller.',
  });
}
