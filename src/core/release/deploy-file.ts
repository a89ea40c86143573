import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { OAM_GROUP } from '../oam/application/model.js';
import { UserError } from '../objects/errors.js';
import { groupOf, type KubeObject } from '../objects/object.js';
import { writeYamlStream } from '../objects/yaml/write.js';
import type { Bundle } from '../sources/types.js';

/** Leaves the Application where `vela up` did. Only its owner may read it, since properties may be secret. */
export async function writeDeployFile(manifests: readonly KubeObject[], cwd: string): Promise<void> {
  const folder = join(cwd, '.vela');
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFileAtomic(join(folder, 'deploy.yaml'), writeYamlStream(manifests), { mode: 0o600 });
}

/** What `--controller` hands to KubeVela. */
export function applicationsIn({ resources }: Bundle): KubeObject[] {
  const objects = resources.map(({ source }) => source.object);
  return objects.filter(({ apiVersion }) => groupOf(apiVersion) === OAM_GROUP);
}

export function requireApplication(bundle: Bundle): void {
  if (applicationsIn(bundle).length > 0) return;
  throw new UserError('--controller hands an Application to KubeVela, but the sources have none.', {
    code: 'up/no-application',
    next: 'Name an Appfile or an Application with -f, or leave out --controller.',
  });
}
