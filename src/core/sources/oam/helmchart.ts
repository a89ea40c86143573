import { resolve } from 'node:path';
import type { Field } from '../../oam/application/field.js';
import { LOCAL_CLUSTER, type Placement } from '../../oam/application/model.js';
import type { LoadRequest } from '../../oam/render/loaded-objects.js';
import { isMap, stringAt } from '../../objects/data.js';
import { hookOf } from '../../objects/hooks.js';
import type { KubeObject } from '../../objects/object.js';
import { POLICY_ANNOTATION } from '../../objects/policy-annotations.js';
import { readOneDocument } from '../../objects/yaml/read.js';
import type { InlineValues } from '../../project/types.js';
import { dataOf } from '../gitops/flux/sources.js';
import type { ChartLocation } from '../helm/load.js';
import { renderChart } from '../helm/render.js';
import { inNamespace } from '../namespaces.js';
import { KnownOnlyInRun, type Loader } from './loader.js';

/** The objects of a `helmchart` component. They belong to the app, and Helm keeps no release of them. */
export async function loadChartObjects(
  properties: Field,
  { placement, isInRun }: LoadRequest,
  loader: Loader,
): Promise<KubeObject[]> {
  const options = properties.get('options');
  const release = properties.get('release');
  const namespace = placement.namespace ?? release.get('namespace').requiredText();
  const entries = properties.get('valuesFrom').items();
  const fromObjects = await Promise.all(
    entries.map((entry) => valuesFrom(entry, namespace, loader, isInRun)),
  );
  const inline = properties.get('values');
  const rendered = await renderChart(
    {
      chart: locationOf(properties.get('chart'), loader.folder),
      name: release.get('name').requiredText(),
      namespace,
      values: [...fromObjects.flat(), { value: inline.map(), locate: inline.locate }],
      includeCrds: options.get('includeCRDs').flag(),
      at: placement.component.locate(),
    },
    loader.context,
  );
  const all = inNamespace(rendered.objects, namespace).map(({ object }) => object);
  const kept = options.get('skipHooks').flag() ? all.filter((object) => !hookOf(object)) : all;
  const objects = properties.get('healthStatus').items().reduce(withAwaitedCondition, kept);

  const isInChart = objects.some(({ kind, metadata }) => kind === 'Namespace' && metadata.name === namespace);
  const mayCreate = options.get('createNamespace').flag() && !isInChart;
  if (!mayCreate || !(await bringsNamespace(namespace, placement, loader))) return objects;
  return [...objects, { apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } }];
}

function locationOf(chart: Field, folder: string): ChartLocation {
  const source = chart.get('source').requiredText();
  if (source.startsWith('.')) return { path: resolve(folder, source) };
  const version = chart.get('version').text();
  const isAddress = source.includes('://');
  return {
    chart: source,
    repo: isAddress ? undefined : chart.get('repoURL').text(),
    version: version === 'latest' ? undefined : version,
  };
}

async function valuesFrom(
  entry: Field,
  releaseNamespace: string,
  loader: Loader,
  isInRun: boolean,
): Promise<InlineValues[]> {
  const kind = entry.get('kind').requiredText();
  const name = entry.get('name').requiredText();
  const namespace = entry.get('namespace').text() || releaseNamespace;
  const key = entry.get('key').requiredText();
  const id = `${namespace}/${kind}/${name}`;
  const written = loader.findInSources((candidate) => candidate.kind === kind, namespace, name);
  const object =
    written ?? (await (await loader.cluster(id)).get({ apiVersion: 'v1', kind, namespace, name }));
  if (object && !written && !isInRun && loader.isOfApp(object)) {
    throw new KnownOnlyInRun(`Its values are in ${id}, which a step of the workflow may change.`, {
      code: 'oam/no-values',
      at: entry.locate(),
    });
  }
  const text = object && dataOf({ object, origin: {} }).get(key)?.text;
  if (text === undefined) {
    if (entry.get('optional').flag()) return [];
    throw new KnownOnlyInRun(object ? `${id} has no key "${key}".` : `${id} does not exist.`, {
      code: 'oam/no-values',
      at: entry.locate(),
      next: 'Add it to the sources, or set optional: true.',
    });
  }
  const value = readOneDocument(text, `${id} (${key})`)?.value ?? {};
  if (isMap(value)) return [{ value, locate: () => entry.locate() }];
  entry.reject(`leads to ${id}, whose "${key}" is no map of values`, 'Write a Helm values file there.');
  return [];
}

function withAwaitedCondition(objects: KubeObject[], entry: Field): KubeObject[] {
  const resource = entry.get('resource');
  const [kind, name] = [resource.get('kind').text(), resource.get('name').text()];
  const isMeant = (object: KubeObject): boolean =>
    object.kind === kind && (!name || object.metadata.name === name);
  if (!objects.some(isMeant)) resource.reject('matches no object of the chart', 'Check its kind and name.');
  const condition = entry.get('condition');
  if (condition.get('status').text() !== 'True') return objects;
  return objects.map((object) => {
    if (!isMeant(object)) return object;
    const written = stringAt(object, ['metadata', 'annotations', POLICY_ANNOTATION]);
    const words = [...(written ? [written] : []), `wait-for=${condition.get('type').text()}`];
    const annotations = { ...object.metadata.annotations, [POLICY_ANNOTATION]: words.join(',') };
    return { ...object, metadata: { ...object.metadata, annotations } };
  });
}

/**
 * A namespace that somebody else has made stays theirs. One that the app has made must stay among its
 * objects.
 */
async function bringsNamespace(name: string, placement: Placement, loader: Loader): Promise<boolean> {
  const { application } = loader.app();
  const { component, cluster } = placement;
  if (name === application.namespace || cluster !== LOCAL_CLUSTER) return false;
  if (loader.findInSources(({ kind }) => kind === 'Namespace', '', name)) return false;
  const live = await loader.context.target?.get({ apiVersion: 'v1', kind: 'Namespace', name });
  if (live && !loader.isOfApp(live)) return false;
  if (!loader.namespaceOwners.has(name)) loader.namespaceOwners.set(name, component.name);
  return loader.namespaceOwners.get(name) === component.name;
}
