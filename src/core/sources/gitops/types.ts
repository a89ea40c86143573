import type { KubeObject, SourcedObject } from '../../objects/object.js';
import type { RenderContext, Rendered } from '../types.js';
import type { Expectation } from '../unseen.js';

/** What Flux or Argo CD does with objects of one kind. */
export interface Controller {
  /** Describes what it would apply, for when that cannot be rendered. */
  expect(source: SourcedObject): Omit<Expectation, 'at' | 'what'>;
  /** The objects that it reads. It is rendered once they are known, or nothing else can add them. */
  needs?(object: KubeObject): Reference[];
  /** The cluster that it applies to, if that is not the one it runs in. */
  destination?(object: KubeObject): string | undefined;
  render(source: SourcedObject, scope: Scope): Promise<Rendered>;
  /** A last step, which can find the objects of everything that was rendered at the same time. */
  finish?(source: SourcedObject, rendered: Rendered, scope: Scope): Rendered;
}

export interface Reference {
  kind: string;
  name: string;
  namespace?: string;
}

export interface Scope {
  readonly context: RenderContext;
  /** Only the folders and clusters that it leads to are needed, so work that cannot add any is skipped. */
  readonly isProbe: boolean;
  /** The objects that are known so far. */
  all(kind: string): SourcedObject[];
  find(reference: Reference): SourcedObject | undefined;
  /** Records that the object leads to a folder of the user's. */
  leadsTo(folder: string): void;
}
