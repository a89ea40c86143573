import type { ClusterReader } from '../../cluster/types.js';
import type { OamApp } from '../../oam/app.js';
import { LOCAL_CLUSTER } from '../../oam/application/model.js';
import { memoised } from '../../objects/collections.js';
import { stringAt } from '../../objects/data.js';
import { UserError } from '../../objects/errors.js';
import { objectsIn } from '../../objects/manifests.js';
import type { KubeObject } from '../../objects/object.js';
import type { RenderContext } from '../types.js';

/** What a component needs can be read only during `up`, or may be made by an earlier step of it. */
export class KnownOnlyInRun extends UserError {}

/** What the loaders of one Application's `helmchart` and `ref-objects` components work with. */
export class Loader {
  /** The component that brings each new namespace, where several charts go into one. */
  readonly namespaceOwners = new Map<string, string>();
  readonly #connections = memoised(async (context: string): Promise<ClusterReader> => {
    const { connectReader } = await import('../../cluster/connect.js');
    return connectReader({ kubeconfig: this.context.project.cluster.kubeconfig, context });
  });

  /** `folder` holds the Application's file. */
  constructor(
    readonly app: () => OamApp,
    readonly folder: string,
    readonly context: RenderContext,
  ) {}

  /** `what` is the subject of the message for a command that has no cluster. */
  async cluster(what: string, name: string = LOCAL_CLUSTER): Promise<ClusterReader> {
    const { target } = this.context;
    if (!target) {
      throw new KnownOnlyInRun(`${what} must be read from a cluster.`, {
        code: 'oam/needs-cluster',
        next: 'See its objects with `keelson diff`.',
      });
    }
    return name === LOCAL_CLUSTER || name === target.context ? target : this.#connections(name);
  }

  /** Whether a component or a step of this Application made a live object. */
  isOfApp({ metadata: { labels = {} } }: KubeObject): boolean {
    const { name, namespace } = this.app().application;
    return labels['app.oam.dev/name'] === name && labels['app.oam.dev/namespace'] === namespace;
  }

  /**
   * An object that this very release applies to the local cluster, whose live form may be out of date or absent.
   * `namespace` is empty for a cluster-scoped kind.
   */
  findInSources(
    isWanted: (object: KubeObject) => boolean,
    namespace: string,
    name: string,
  ): KubeObject | undefined {
    const app = this.app();
    // An encrypted manifest is of no use as it is written.
    const documents = (this.context.siblings ?? [])
      .flatMap((source) => source.documents)
      .filter(
        ({ value }) => stringAt(value, ['metadata', 'name']) === name && !stringAt(value, ['sops', 'mac']),
      );
    const objects = [...objectsIn(documents).map(({ object }) => object), ...app.localObjects()];
    return objects.find((object) => {
      const { metadata } = object;
      const isThere = namespace === '' || (metadata.namespace ?? app.application.namespace) === namespace;
      return metadata.name === name && isThere && isWanted(object);
    });
  }
}
