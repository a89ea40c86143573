import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { uniqueBy } from '../../../objects/collections.js';
import { type DataMap, isMap, listAt, stringAt, textOf, valueAt } from '../../../objects/data.js';
import { type KubeObject, nameOf, type SourcedObject } from '../../../objects/object.js';
import type { FieldPath } from '../../../objects/origin.js';
import { DEFAULT_NAMESPACE } from '../../../objects/scope.js';
import { CHART_FILE } from '../../../project/conventions.js';
import type { InlineValues, Values } from '../../../project/types.js';
import type { ChartLocation } from '../../helm/load.js';
import { renderChart } from '../../helm/render.js';
import { buildKustomization } from '../../kustomize/build.js';
import { findKustomization } from '../../kustomize/references.js';
import { documentsInString, itemsOf, type Located, locatedObject, partOf } from '../../located.js';
import { renderEach } from '../../merge.js';
import { inNamespace } from '../../namespaces.js';
import type { Rendered } from '../../types.js';
import { NotAvailable } from '../../unseen.js';
import { apiVersionsOf, namesOfRelease } from '../hints.js';
import { type Checkout, checkOut, fileIn, type GitPath, rootOf } from '../repository.js';
import type { Controller, Scope } from '../types.js';
import { renderDirectory } from './directory.js';

const OWN_CLUSTER = /^(in-cluster|kubernetes\.default(\.svc)?(\.cluster\.local)?(:443)?)$/;
const KUSTOMIZE_FIELDS = [
  'namePrefix',
  'nameSuffix',
  'namespace',
  'commonAnnotations',
  'patches',
  'components',
];

export const application: Controller = {
  expect({ object }) {
    const entries = fieldsOfSources(object).map((field) => valueAt(object, field));
    const charts = entries.filter((entry) => !stringAt(entry, ['ref']) || stringAt(entry, ['path']));
    const names = charts.map((entry) => {
      const chart = stringAt(entry, ['chart']);
      return chart === undefined
        ? undefined
        : namesOfRelease(releaseNameOf(object, entry), chart, valueAt(entry, ['helm']));
    });
    return {
      namespace: namespaceOf(object),
      names: names.every((each) => each !== undefined) ? names.flat() : undefined,
    };
  },

  destination(object) {
    const destination = valueAt(object, ['spec', 'destination']);
    const name =
      stringAt(destination, ['name']) || stringAt(destination, ['server'])?.replace(/^\w+:\/\/|\/$/g, '');
    return !name || OWN_CLUSTER.test(name) ? undefined : name;
  },

  async render(app, scope) {
    const rendered = await renderEach(fieldsOfSources(app.object), (field) =>
      renderSource(app, field, scope),
    );
    const objects = inNamespace(rendered.objects, namespaceOf(app.object));
    if (listAt(app.object, ['spec', 'sources']).length < 2) return { ...rendered, objects };
    // Where several sources give one object, the last wins.
    const idOf = ({ object }: SourcedObject): unknown =>
      object.metadata.name === undefined
        ? object
        : `${object.metadata.namespace}/${object.kind}/${object.metadata.name}`;
    return { ...rendered, objects: uniqueBy(objects.toReversed(), idOf).reverse() };
  },
};

function namespaceOf(object: KubeObject): string | undefined {
  return stringAt(object, ['spec', 'destination', 'namespace']) || undefined;
}

function releaseNameOf(object: KubeObject, entry: unknown): string {
  return stringAt(entry, ['helm', 'releaseName']) ?? nameOf(object);
}

function fieldsOfSources(object: KubeObject): FieldPath[] {
  const several = listAt(object, ['spec', 'sources']).map((_, index) => ['spec', 'sources', index]);
  if (several.length > 0) return several;
  return [
    ['spec', ...(valueAt(object, ['spec', 'sourceHydrator']) ? ['sourceHydrator', 'drySource'] : ['source'])],
  ];
}

function gitPathOf(app: SourcedObject, field: FieldPath, path: string): GitPath {
  const [url, ref] = ['repoURL', 'targetRevision'].map((name) => stringAt(app.object, [...field, name]));
  return { url, ref, path };
}

async function renderSource(app: SourcedObject, field: FieldPath, scope: Scope): Promise<Rendered> {
  const entry = partOf(locatedObject(app), field);
  const [chart, path, url = ''] = ['chart', 'path', 'repoURL'].map((name) => stringAt(entry.value, [name]));
  if (chart) {
    const version = textOf(valueAt(entry.value, ['targetRevision']) ?? '') || undefined;
    // Argo CD writes a registry without its scheme.
    return renderHelm(
      app,
      entry,
      { chart, repo: url.includes('://') ? url : `oci://${url}`, version },
      undefined,
      scope,
    );
  }
  if (!path && stringAt(entry.value, ['ref'])) return { objects: [] };

  const checkout = await checkOut(gitPathOf(app, field, path ?? '.'), app, [...field, 'path'], scope);
  const { folder } = checkout;
  const has = (setting: string): boolean => isMap(valueAt(entry.value, [setting]));
  if (has('plugin'))
    throw new NotAvailable('Keelson runs no Argo CD plugins.', { code: 'gitops/unsupported' });
  if (findKustomization(folder) && !has('helm')) {
    const additions = kustomizeSettings(partOf(entry, ['kustomize']));
    return buildKustomization({ folder, at: entry.locate(['path']), additions }, scope.context);
  }
  if (existsSync(join(folder, CHART_FILE))) return renderHelm(app, entry, { path: folder }, checkout, scope);
  return renderDirectory(checkout, entry, scope.context);
}

function kustomizeSettings({ value, locate }: Located): Located {
  const setting = (field: string): unknown => valueAt(value, [field]) ?? undefined;
  const pairs = setting('commonLabels');
  const includeSelectors = setting('labelWithoutSelector') !== true;
  const replicas = listAt(value, ['replicas']).map((each) => ({
    name: valueAt(each, ['name']),
    count: Number(valueAt(each, ['count'])),
  }));
  return {
    value: {
      ...Object.fromEntries(KUSTOMIZE_FIELDS.map((field) => [field, setting(field)])),
      labels: pairs ? [{ pairs, includeSelectors, includeTemplates: setting('labelIncludeTemplates') }] : [],
      images: listAt(value, ['images']).map((image) => imageOverride(textOf(image))),
      replicas,
    },
    locate,
  };
}

/** `[old=]new[:tag][@digest]`, as `kustomize edit set image` takes it. */
function imageOverride(text: string): DataMap {
  const [, old, image, newTag, digest] = /^(?:([^=]+)=)?(.*?)(?::([^:/@]+))?(?:@(.+))?$/.exec(text) ?? [];
  return { name: old ?? image, newName: old && image, newTag, digest };
}

async function renderHelm(
  app: SourcedObject,
  entry: Located,
  chart: ChartLocation,
  checkout: Checkout | undefined,
  scope: Scope,
): Promise<Rendered> {
  const settings = partOf(entry, ['helm']);
  const isOptional = valueAt(settings.value, ['ignoreMissingValueFiles']) === true;
  const files: Values[] = [];
  const ownValues: string[] = [];
  for (const file of itemsOf(settings, ['valueFiles'])) {
    const [, ref, name = ''] = /^(?:\$([^/]+)\/)?(.*)$/.exec(textOf(file.value)) ?? [];
    if (name.includes('://'))
      throw new NotAvailable('One of its values files is an address.', { code: 'gitops/unsupported' });
    const base = ref === undefined ? checkout : await referredCheckout(app, ref, name, scope);
    if (base) files.push(...fileIn(base, name, { at: file.locate([]), isOptional }, scope));
    else ownValues.push(name);
  }
  const object = partOf(settings, ['valuesObject']);
  const inline = isMap(object.value) ? [object] : documentsInString(partOf(settings, ['values']));
  const parameters = listAt(settings.value, ['parameters']);
  const isString = (parameter: unknown): boolean => valueAt(parameter, ['forceString']) === true;

  return renderChart(
    {
      chart,
      name: releaseNameOf(app.object, entry.value),
      namespace: stringAt(settings.value, ['namespace']) ?? namespaceOf(app.object) ?? DEFAULT_NAMESPACE,
      ownValues,
      values: [...files, ...inline.filter((each): each is InlineValues => isMap(each.value))],
      set: parameters.filter((each) => !isString(each)).map(assignmentOf),
      setString: parameters.filter(isString).map(assignmentOf),
      includeCrds: valueAt(settings.value, ['skipCrds']) !== true,
      apiVersions: apiVersionsOf(scope),
      at: entry.locate([]),
    },
    scope.context,
  );
}

/** A values file that starts with `$name/` lies in the source that has this `ref`. */
async function referredCheckout(
  app: SourcedObject,
  ref: string,
  path: string,
  scope: Scope,
): Promise<Checkout> {
  const field = fieldsOfSources(app.object).find((each) => stringAt(app.object, [...each, 'ref']) === ref);
  if (!field)
    throw new NotAvailable(`None of its sources has the ref "${ref}".`, { code: 'gitops/no-source' });
  const root = await rootOf(gitPathOf(app, field, path), app, scope);
  return { root, folder: root };
}

/** A comma is a part of the value, except in a `{list}`. */
function assignmentOf(parameter: unknown): string {
  const value = textOf(valueAt(parameter, ['value']) ?? '');
  return `${stringAt(parameter, ['name'])}=${/^\{.*\}$/.test(value) ? value : value.replace(/(?<!\\),/g, '\\,')}`;
}
