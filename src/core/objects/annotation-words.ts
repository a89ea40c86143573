import { stringAt } from './data.js';
import type { KubeObject } from './object.js';

/** The distinct words of an annotation whose value is a list with commas. */
export function wordsIn(object: KubeObject, annotation: string): string[] {
  const text = stringAt(object, ['metadata', 'annotations', annotation]) ?? '';
  return [...new Set(text.split(',').map((word) => word.trim()))].filter((word) => word !== '');
}
