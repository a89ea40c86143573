import { resolve } from 'node:path';
import { isMap, stringAt, textOf, valueAt } from '../../objects/data.js';
import { hookOf } from '../../objects/hooks.js';
import { DEFAULT_NAMESPACE } from '../../objects/scope.js';
import type { Values } from '../../project/types.js';
import type { ChartOptions } from '../helm/render.js';
import { itemsOf, type Located, partOf } from '../located.js';
import { boundaryOf, entryAt, readWithin } from '../paths.js';
import type { Rendered } from '../types.js';
import { orUnseen } from '../unseen.js';
import { localChart, textsOf, valuesFilesOf } from './references.js';

/** What `helm template` calls a release that has no name. */
const DEFAULT_RELEASE = 'release-name';

/**
 * Renders one of a kustomization's `helmCharts`. Kustomize would need a plugin for that, and write into
 * the repository.
 */
export function renderChartEntry(
  entry: Located,
  settings: Located,
  folder: string,
  options: ChartOptions,
): Promise<Rendered> {
  const text = (field: string): string | undefined =>
    textOf(valueAt(entry.value, [field]) ?? '') || undefined;
  const [chart = '', name = DEFAULT_RELEASE] = [text('name'), text('releaseName')];
  const namespace = text('namespace') ?? stringAt(settings.value, ['namespace']);
  const at = entry.locate([]);

  return orUnseen({ what: `The chart ${chart}`, at, namespace, names: [chart, name] }, async () => {
    const { renderChart } = await import('../helm/render.js');
    const path = localChart(folder, settings, entry);
    const release = {
      chart: path ? { path } : { chart, repo: text('repo'), version: text('version') },
      name,
      namespace: namespace ?? DEFAULT_NAMESPACE,
      values: valuesOf(entry, folder, options.cwd),
      includeCrds: text('includeCRDs') === 'true',
      apiVersions: textsOf(itemsOf(entry, ['apiVersions'])).map(({ value }) => value),
      at,
    };
    const kubernetesVersion = text('kubeVersion') ?? options.kubernetesVersion;
    const rendered = await renderChart(release, { ...options, kubernetesVersion });
    const skipsHooks = text('skipHooks') === 'true';
    return {
      ...rendered,
      apps: [],
      objects: rendered.objects.filter(({ object }) => !(skipsHooks && hookOf(object))),
    };
  });
}

/**
 * `valuesInline` wins over `valuesFile` unless `valuesMerge` says otherwise, and the additional files over
 * both.
 */
function valuesOf(entry: Located, folder: string, cwd: string): Values[] {
  const files = valuesFilesOf(entry).map((file) => {
    const path = resolve(folder, file.value);
    readWithin(boundaryOf(folder, cwd), entryAt(path, cwd), file.locate([]));
    return path;
  });
  const main = files.splice(0, stringAt(entry.value, ['valuesFile']) ? 1 : 0);
  const { value, locate } = partOf(entry, ['valuesInline']);
  if (!isMap(value)) return [...main, ...files];
  const inline = { value, locate };
  const strategy = stringAt(entry.value, ['valuesMerge']);
  if (strategy === 'replace') return [inline, ...files];
  return strategy === 'merge' ? [inline, ...main, ...files] : [...main, inline, ...files];
}
