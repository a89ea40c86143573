import { OAM_GROUP } from '../oam/application/model.js';
import { UserError } from '../objects/errors.js';
import { groupOf, type KubeObject } from '../objects/object.js';
import type { Bundle } from '../sources/types.js';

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
