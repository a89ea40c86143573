import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { KubeObject } from '../objects/object.js';
import { writeYamlStream } from '../objects/yaml/write.js';

/** Leaves the Application where `vela up` did. Only its owner may read it, since properties may be secret. */
export async function writeDeployFile(manifests: readonly KubeObject[], cwd: string): Promise<void> {
  const folder = join(cwd, '.vela');
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFileAtomic(join(folder, 'deploy.yaml'), writeYamlStream(manifests), { mode: 0o600 });
}
