import { memoised } from '../../objects/collections.js';
import { stringAt } from '../../objects/data.js';
import { groupOf } from '../../objects/object.js';
import { textOrNone } from '../located.js';
import type { RenderContext, Source } from '../types.js';

const FOLLOWED_TYPES = [
  'kustomize.toolkit.fluxcd.io/Kustomization',
  'helm.toolkit.fluxcd.io/HelmRelease',
  'argoproj.io/Application',
  'argoproj.io/ApplicationSet',
] as const;
const FOLLOWED_API = /apiVersion"?: *["']?((kustomize|helm)\.toolkit\.fluxcd\.io|argoproj\.io)\//;
const FOLLOWED_KIND = /kind"?: *["']?(Kustomization|HelmRelease|Application)/;

export type FollowedType = (typeof FOLLOWED_TYPES)[number];

export function followedType(object: unknown): FollowedType | undefined {
  const type = `${groupOf(stringAt(object, ['apiVersion']) ?? '')}/${stringAt(object, ['kind'])}`;
  return FOLLOWED_TYPES.find((each) => each === type);
}

function mentionsOne(text: string): boolean {
  return FOLLOWED_API.test(text) && FOLLOWED_KIND.test(text);
}

/** Many overlays share a base, whose files are read once for them all. Each scan has a new context. */
const knownFiles = new WeakMap<RenderContext, (path: string) => boolean>();

/** Whether a source may give Flux or Argo CD objects, as far as its files tell without a render. */
export async function mayLeadFurther(source: Source, context: RenderContext): Promise<boolean> {
  const claims = await source.kind.claims?.(source, context);
  if (source.text !== undefined) return claims?.isComplete === true && mentionsOne(source.text);
  const fileMentionsOne =
    knownFiles.get(context) ?? memoised((path: string) => mentionsOne(textOrNone(path)));
  knownFiles.set(context, fileMentionsOne);
  return (claims?.paths ?? []).some(fileMentionsOne);
}
