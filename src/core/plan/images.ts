import { digestOf } from '../ledger/digest.js';
import { type DataMap, isMap } from '../objects/data.js';
import { type Problem, throwIfErrors } from '../objects/errors.js';
import type { KubeObject } from '../objects/object.js';
import { didYouMean } from '../objects/suggest.js';
import type { DesiredResource } from './desired.js';

/** From a container's name, or an image's name without its tag, to the image that is to run instead. */
export type Images = Readonly<Record<string, string>>;

const CONTAINER_LISTS = ['containers', 'initContainers'];

/** A copy of the object with these images in its containers. */
export function setImages(original: KubeObject, images: Images): KubeObject {
  const replacements = new Map(Object.entries(images));
  const object = structuredClone(original);
  for (const container of containersIn(object.spec)) {
    const name = namesOf(container).find((each) => replacements.has(each));
    if (name !== undefined) container.image = replacements.get(name);
  }
  return object;
}

export function withImages(desired: DesiredResource, images?: Images): DesiredResource {
  if (!images) return desired;
  const object = setImages(desired.object, images);
  return { ...desired, object, digest: digestOf(object) };
}

/** A name that matches nothing is refused, since the run would otherwise ship the old image and succeed. */
export function checkImageNames(objects: readonly KubeObject[], images: Images = {}): void {
  const requested = Object.keys(images);
  if (requested.length === 0) return;
  const known = [...new Set(objects.flatMap(({ spec }) => containersIn(spec).flatMap(namesOf)))];
  const choices = known.length > 0 ? `Use one of: ${known.join(', ')}.` : 'Leave out --image.';
  const unmatched = (name: string): Problem => ({
    severity: 'error',
    code: 'up/unknown-image',
    message: `--image names "${name}", but no container or image in the sources has that name.`,
    next: didYouMean(name, known) ?? choices,
  });
  throwIfErrors(requested.filter((name) => !known.includes(name)).map(unmatched));
}

/** Searches at any depth, so that the Pod templates of custom resources are found too. */
function containersIn(value: unknown): DataMap[] {
  if (Array.isArray(value)) return value.flatMap(containersIn);
  if (!isMap(value)) return [];
  return Object.entries(value).flatMap(([key, child]) =>
    CONTAINER_LISTS.includes(key) && Array.isArray(child) ? child.filter(isMap) : containersIn(child),
  );
}

function namesOf({ name, image }: DataMap): string[] {
  const imageName = typeof image === 'string' ? image.replace(/(:[^:/@]+)?(@.+)?$/, '') : undefined;
  return [name, imageName].filter((each) => typeof each === 'string');
}
