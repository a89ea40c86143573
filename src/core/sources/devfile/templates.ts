import type { TemplateReader } from '../../devfile/flatten/reader.js';
import { WORKSPACE_API_VERSION } from '../../devfile/model/workspace.js';
import { UserError } from '../../objects/errors.js';
import type { SourceOptions } from '../types.js';

/** Reads `kubernetes` references. The cluster client loads only when a devfile has one. */
export function templateReader(options: Pick<SourceOptions, 'cluster' | 'namespace'>): TemplateReader {
  return async (name, named) => {
    const { connectReader } = await import('../../cluster/connect.js');
    const cluster = await connectReader(options.cluster);
    const namespace = named ?? options.namespace ?? cluster.namespace;
    const type = { apiVersion: WORKSPACE_API_VERSION, kind: 'DevWorkspaceTemplate' };
    const isServed = (await cluster.discover()).find(type) !== undefined;
    const template = isServed ? await cluster.get({ ...type, namespace, name }) : undefined;
    if (template) return { namespace, spec: template.spec };
    throw new UserError(
      `The cluster ${cluster.context} has no DevWorkspaceTemplate "${name}" in ${namespace}.`,
      {
        code: 'devfile/unreachable',
        next: isServed
          ? 'Check the name and the namespace.'
          : 'Install its CRD with `keelson devfile schema crds | kubectl apply -f -`, then create it.',
      },
    );
  };
}
