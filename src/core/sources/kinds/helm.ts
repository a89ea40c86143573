import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { isFolder } from '../../objects/folders.js';
import { DEFAULT_NAMESPACE } from '../../objects/scope.js';
import { CHART_FILE } from '../../project/conventions.js';
import { claimsOfChart } from '../helm/files.js';
import { renderEach } from '../merge.js';
import { inNamespace } from '../namespaces.js';
import type { RenderContext, Rendered, Source, SourceKind } from '../types.js';
import { orUnseen } from '../unseen.js';

const ARCHIVE = /\.(tgz|tar\.gz)$/;

export const helm: SourceKind = {
  name: 'helm',
  ownsPath: (path, isAFolder) => (isAFolder ? existsSync(join(path, CHART_FILE)) : ARCHIVE.test(path)),
  async claims(source, context) {
    if (!source.path || !isFolder(source.path)) return { paths: [] };
    const claims = claimsOfChart(source.path);
    const values = [...(source.chart?.values ?? []), ...context.project.values];
    const files = values.flatMap((each) => (typeof each === 'string' ? resolve(context.cwd, each) : []));
    return { ...claims, paths: [...claims.paths, ...files] };
  },
  render(sources, context) {
    // The app's name can be the name of only one release.
    const name = sources.length === 1 ? context.project.name : undefined;
    return renderEach(sources, (source) => renderSource(source, source.chart?.release ?? name, context));
  },
};

function renderSource(source: Source, name: string | undefined, context: RenderContext): Promise<Rendered> {
  const { path, chart } = source;
  const { project, set = [], isInstalled } = context;
  const namespace = chart?.namespace ?? project.namespace ?? context.fallbackNamespace ?? DEFAULT_NAMESPACE;
  const at = chart?.at ?? { file: path && isFolder(path) ? join(source.name, CHART_FILE) : source.name };
  const values = [...(chart?.values ?? []), ...project.values];
  const names = [basename(source.name), ...(name ? [name] : [])];

  return orUnseen({ what: `The chart ${source.name}`, at, namespace, names }, async () => {
    const { renderChart } = await import('../helm/render.js');
    const location = path ? { path } : { chart: source.name, repo: chart?.repo, version: chart?.version };
    const mayLackValues = source.isScanned && values.length + set.length === 0;
    const rendered = await renderChart(
      { chart: location, name, namespace, values, set, at, mayLackValues, isInstalled },
      context,
    );
    return {
      ...rendered,
      hasOnlyDefaults: mayLackValues,
      objects: inNamespace(rendered.objects, chart?.namespace),
    };
  });
}
