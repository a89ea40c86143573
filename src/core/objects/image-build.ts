import type { Origin } from './origin.js';

/** An image that a source wants built on this machine before it is shipped. */
export interface ImageBuild {
  readonly component: string;
  readonly image: string;
  /** An absolute path or a URL. Without one, the builder takes the Dockerfile in the context. */
  readonly dockerfile?: string;
  /** Absolute. */
  readonly context: string;
  /** Further arguments for `docker build`. */
  readonly args?: readonly string[];
  /** Push the image to its registry, or load it into a kind cluster. */
  readonly push: 'registry' | 'kind';
  /** Why it cannot be built. That stops only a run that would build it. */
  readonly obstacle?: string;
  locate(): Origin | undefined;
}
