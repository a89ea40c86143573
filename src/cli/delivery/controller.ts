import { UserError } from '../../core/objects/errors.js';
import type { KubeObject } from '../../core/objects/object.js';

export function requireApplication(manifests: readonly KubeObject[]): void {
  if (manifests.length > 0) return;
  throw new UserError('--controller hands an Application to KubeVela, but the sources have none.', {
    code: 'up/no-application',
    next: 'Name an Appfile or an Application with -f, or leave out --controller.',
  });
}
