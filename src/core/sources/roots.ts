import { dirname, join, relative, sep } from 'node:path';
import { groupBy } from '../objects/collections.js';
import { stringAt } from '../objects/data.js';
import type { Found } from './find.js';
import { mayLeadFurther } from './gitops/recognise.js';
import { manifests } from './kinds/manifests.js';
import type { PassedOver } from './passed-over.js';
import { commonFolder } from './paths.js';
import type { RenderContext, Root, Source } from './types.js';

/** Divides what one `-f` argument stands for into the roots that are judged apart. */
export async function rootsOf(
  found: Found,
  context: RenderContext,
): Promise<{ roots: Root[]; passedOver: PassedOver[] }> {
  const scanned = [...found.roots, ...found.loose].filter(({ isScanned }) => isScanned);
  if (scanned.length === 0) {
    const roots =
      found.loose.length > 0 ? [{ folder: found.target.path ?? context.cwd, sources: found.loose }] : [];
    return { roots, passedOver: found.passedOver };
  }
  const leading = await leadingFurther(scanned, context);
  const gitOps =
    leading.length > 0
      ? await (await import('./gitops/roots.js')).findGitOpsRoots(found, leading, context)
      : undefined;
  const { roots, loose, passedOver } = gitOps?.rest ?? found;
  const others = [
    ...(gitOps?.clusters ?? []),
    ...roots.map((source) => ({ folder: source.path ?? '', sources: [source] })),
  ];

  const idsOf = (source: Source): string[] => {
    const followed = gitOps?.leadsTo.get(source)?.map(({ object }) => object) ?? [];
    return [...source.documents.map(({ value }) => value), ...followed].flatMap(idIn);
  };
  // In a folder of nothing but manifests, an object that is there twice is a mistake.
  const isRepository = found.roots.length > 0 || loose.length < found.loose.length;
  const plain = isRepository ? divideAtRepeats(loose, idsOf) : asRoot(loose);
  const marked = plain.map((root) => ({
    ...root,
    isAddOn: !root.sources.some((source) => runsSomething(source, leading)),
  }));
  return { roots: [...marked, ...others].sort((a, b) => (a.folder < b.folder ? -1 : 1)), passedOver };
}

export async function leadingFurther(sources: readonly Source[], context: RenderContext): Promise<Source[]> {
  const answers = await Promise.all(sources.map((source) => mayLeadFurther(source, context)));
  return sources.filter((_, index) => answers[index]);
}

function runsSomething(source: Source, leading: readonly Source[]): boolean {
  return source.kind !== manifests || leading.includes(source) || /\bcontainers"?:/.test(source.text ?? '');
}

function asRoot(sources: Source[]): Root[] {
  if (sources.length === 0) return [];
  return [{ folder: commonFolder([...new Set(sources.map(({ path = '' }) => dirname(path)))]), sources }];
}

/**
 * Folders that hold the same object are alternatives, as a release bundle and the manifests it was made
 * from are.
 */
function divideAtRepeats(sources: Source[], idsOf: (source: Source) => string[]): Root[] {
  const [whole] = asRoot(sources);
  if (!whole) return [];
  const subfolderOf = ({ path = '' }: Source): string =>
    join(whole.folder, relative(whole.folder, dirname(path)).split(sep)[0] ?? '');
  const parts = [...groupBy(sources, subfolderOf).values()];
  if (parts.length === 1) return [whole];
  const divided = parts.flatMap((part) => divideAtRepeats(part, idsOf));
  const ids = divided.flatMap((root) => [...new Set(root.sources.flatMap(idsOf))]);
  return new Set(ids).size < ids.length ? divided : [whole];
}

function idIn(value: unknown): string[] {
  const [kind, name, namespace = ''] = [['kind'], ['metadata', 'name'], ['metadata', 'namespace']].map(
    (path) => stringAt(value, path),
  );
  return kind && name ? [`${namespace}/${kind}/${name}`] : [];
}
