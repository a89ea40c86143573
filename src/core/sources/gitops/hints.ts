import { listAt, stringAt } from '../../objects/data.js';
import { definedKind } from '../../objects/scope.js';
import { scalarsIn } from '../located.js';
import type { Scope } from './types.js';

const NAME_KEY = /name(override)?$/i;
const LABELS_KEY = /labels$/i;
/** Below such a key, a name is that of something that the chart uses, and does not make. */
const REFERENCE_KEY = /secret|existing|configmap|claim|env/i;
/** A shorter word would be a part of too many names. */
const MIN_WORD_LENGTH = 4;

/** A chart names and labels its objects after itself, after the release, or as its values say. */
export function namesOfRelease(release: string, chart: string, values: unknown): string[] {
  const words = chart.split('-').filter((word) => word.length >= MIN_WORD_LENGTH);
  const given = [...scalarsIn(values)].flatMap(([path, value]) => {
    const isOwnName = NAME_KEY.test(String(path.at(-1))) && !REFERENCE_KEY.test(path.join('.'));
    const isLabel = LABELS_KEY.test(String(path.at(-2)));
    return (isOwnName || isLabel) && typeof value === 'string' ? value : [];
  });
  return [...new Set([release, chart, ...words, ...given])].filter((name) => name !== '');
}

/** The APIs that the CRDs found so far will have added by the time that a chart is installed. */
export function apiVersionsOf(scope: Scope): string[] {
  const apis = scope.all('CustomResourceDefinition').flatMap(({ object }) => {
    const { group, kind } = definedKind(object);
    const versions = listAt(object, ['spec', 'versions']).map(
      (version) => `${group}/${stringAt(version, ['name'])}`,
    );
    return versions.flatMap((version) => [version, `${version}/${kind}`]);
  });
  return [...new Set(apis)].sort();
}
