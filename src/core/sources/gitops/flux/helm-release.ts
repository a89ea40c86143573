import { basename } from 'node:path';
import { type DataMap, isMap, listAt, stringAt, valueAt } from '../../../objects/data.js';
import { sha256 } from '../../../objects/digest.js';
import { UserError } from '../../../objects/errors.js';
import { type KubeObject, nameOf, originOf, type SourcedObject } from '../../../objects/object.js';
import { DEFAULT_NAMESPACE } from '../../../objects/scope.js';
import type { InlineValues, Values } from '../../../project/types.js';
import { type ChartRelease, renderChart } from '../../helm/render.js';
import { buildKustomization } from '../../kustomize/build.js';
import { documentsInString, itemsOf, type Located, locatedObject, partOf } from '../../located.js';
import { inNamespace } from '../../namespaces.js';
import { isPlaceholder, placeholderFields, placeholderFor } from '../../placeholders.js';
import type { Rendered } from '../../types.js';
import { NotAvailable } from '../../unseen.js';
import { apiVersionsOf, namesOfRelease } from '../hints.js';
import { checkOut, fileIn } from '../repository.js';
import type { Controller, Reference, Scope } from '../types.js';
import { remoteClusterOf, withCommonMetadata } from './kustomization.js';
import { dataOf, gitPathOf, referenceIn } from './sources.js';

const MAX_RELEASE_NAME = 53;

export const helmRelease: Controller = {
  expect({ object }) {
    const chart =
      stringAt(object, ['spec', 'chart', 'spec', 'chart']) ?? stringAt(object, ['spec', 'chartRef', 'name']);
    const names = namesOfRelease(
      releaseNameOf(object),
      basename(chart ?? ''),
      valueAt(object, ['spec', 'values']),
    );
    return { namespace: namespaceOf(object), names };
  },
  needs: (object) => [
    sourceOf(object),
    ...listAt(object, ['spec', 'valuesFrom']).map((each) => referenceIn(each, object)),
  ],
  destination: remoteClusterOf,

  async render(source, scope) {
    const { object } = source;
    const chart = await chartOf(source, scope);
    if (scope.isProbe && !('path' in chart.chart)) return { objects: [] };
    const namespace = namespaceOf(object) ?? scope.context.namespace ?? DEFAULT_NAMESPACE;
    const values = valuesOf(source, scope);
    const release: ChartRelease = {
      ...chart,
      name: releaseNameOf(object),
      namespace,
      values: [...chart.values, ...values],
      includeCrds: stringAt(object, ['spec', 'install', 'crds']) !== 'Skip',
      apiVersions: apiVersionsOf(scope),
      at: source.origin,
    };
    const rendered = await renderChart(release, scope.context).catch((error: unknown) => {
      // The chart may have refused nothing but a placeholder.
      const isDoubtful =
        error instanceof UserError && values.some(({ value }) => placeholderFields(value).length > 0);
      throw isDoubtful ? new NotAvailable(error.message, error) : error;
    });
    const objects = await postRender(rendered.objects, source, scope);
    return {
      ...rendered,
      objects: inNamespace(objects, namespace).map((each) => withCommonMetadata(each, object)),
    };
  },
};

function namespaceOf(object: KubeObject): string | undefined {
  return stringAt(object, ['spec', 'targetNamespace']) ?? object.metadata.namespace;
}

function releaseNameOf(object: KubeObject): string {
  const target = stringAt(object, ['spec', 'targetNamespace']);
  const name =
    stringAt(object, ['spec', 'releaseName']) ?? (target ? `${target}-${nameOf(object)}` : nameOf(object));
  return name.length > MAX_RELEASE_NAME ? `${name.slice(0, 40)}-${sha256(name).slice(0, 12)}` : name;
}

function sourceOf(object: KubeObject): Reference {
  return referenceIn(
    valueAt(object, ['spec', 'chartRef']) ?? valueAt(object, ['spec', 'chart', 'spec', 'sourceRef']),
    object,
  );
}

async function chartOf(
  source: SourcedObject,
  scope: Scope,
): Promise<Pick<ChartRelease, 'chart' | 'values' | 'ownValues'>> {
  const referred = sourceOf(source.object);
  if (referred.kind === 'OCIRepository') {
    const spec = valueAt(required(referred, scope).object, ['spec']);
    const version = stringAt(spec, ['ref', 'semver']) ?? stringAt(spec, ['ref', 'tag']);
    return {
      chart: { chart: stringAt(spec, ['url']) ?? '', version: version === 'latest' ? undefined : version },
      values: [],
    };
  }
  const owner = referred.kind === 'HelmChart' ? required(referred, scope) : source;
  const field = owner === source ? ['spec', 'chart', 'spec'] : ['spec'];
  const spec = valueAt(owner.object, field);
  const chart = stringAt(spec, ['chart']) ?? '.';
  const reference = referenceIn(valueAt(spec, ['sourceRef']) ?? referred, owner.object);
  const valuesFiles = listAt(spec, ['valuesFiles']).map(String);
  if (reference.kind === 'HelmRepository') {
    const repo = stringAt(required(reference, scope).object, ['spec', 'url']);
    return {
      chart: { chart, repo, version: stringAt(spec, ['version']) },
      values: [],
      ownValues: valuesFiles,
    };
  }
  const { root, folder } = await checkOut(
    gitPathOf(reference, chart, scope),
    owner,
    [...field, 'chart'],
    scope,
  );
  const at = originOf(owner, [...field, 'valuesFiles']);
  const isOptional = valueAt(spec, ['ignoreMissingValuesFiles']) === true;
  const values = valuesFiles.flatMap((name): Values[] =>
    fileIn({ root, folder: root }, name, { at, isOptional }, scope),
  );
  return { chart: { path: folder }, values };
}

function required(reference: Reference, scope: Scope): SourcedObject {
  const found = scope.find(reference);
  if (found) return found;
  throw new NotAvailable(`The sources have no ${reference.kind} "${reference.name}".`, {
    code: 'gitops/no-source',
  });
}

/** Inline values win over `valuesFrom`, except where an entry has a `targetPath`. */
function valuesOf(source: SourcedObject, scope: Scope): InlineValues[] {
  const release = locatedObject(source);
  const entries = itemsOf(release, ['spec', 'valuesFrom']);
  const hasTarget = (entry: Located): boolean => stringAt(entry.value, ['targetPath']) !== undefined;
  const layers = [
    ...entries
      .filter((entry) => !hasTarget(entry))
      .flatMap((entry) => valuesFrom(entry, source.object, scope)),
    partOf(release, ['spec', 'values']),
    ...entries.filter(hasTarget).flatMap((entry) => valuesFrom(entry, source.object, scope)),
  ];
  return layers.filter((layer): layer is InlineValues => isMap(layer.value));
}

function valuesFrom(entry: Located, release: KubeObject, scope: Scope): Located[] {
  const reference = referenceIn(entry.value, release);
  const key = stringAt(entry.value, ['valuesKey']) ?? 'values.yaml';
  const targetPath = stringAt(entry.value, ['targetPath']);
  const found = scope.find(reference);
  const data = found && dataOf(found).get(key);
  if (!data && valueAt(entry.value, ['optional']) === true) return [];

  if (targetPath !== undefined && !targetPath.includes('[') && (data || scope.context.purpose !== 'print')) {
    return [
      { value: nested(targetPath, data?.text ?? placeholderFor(targetPath)), locate: () => entry.locate([]) },
    ];
  }
  if (!found || !data || targetPath !== undefined || isPlaceholder(data.text)) {
    throw new NotAvailable(`Its values from the ${reference.kind} "${reference.name}" cannot be read.`, {
      code: 'gitops/no-values',
    });
  }
  return documentsInString({ value: data.text, locate: () => originOf(found, [data.field, key]) });
}

function nested(targetPath: string, text: string): DataMap {
  const keys = targetPath.split(/(?<!\\)\./).map((key) => key.replaceAll('\\.', '.'));
  // As with Helm's --set, booleans and whole numbers have their own types.
  const value: unknown = /^(true|false|0|-?[1-9]\d{0,14})$/.test(text) ? JSON.parse(text) : text;
  return keys.reduceRight((inner, key) => ({ [key]: inner }), value) as DataMap;
}

async function postRender(
  rendered: Rendered['objects'],
  source: SourcedObject,
  scope: Scope,
): Promise<SourcedObject[]> {
  let objects = rendered;
  for (const renderer of itemsOf(locatedObject(source), ['spec', 'postRenderers'])) {
    const additions = partOf(renderer, ['kustomize']);
    const build = {
      folder: scope.context.cwd,
      at: renderer.locate([]),
      additions,
      objects: objects.map(locatedObject),
    };
    ({ objects } = await buildKustomization(build, scope.context));
  }
  return objects;
}
