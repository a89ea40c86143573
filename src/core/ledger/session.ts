import { connect } from '../cluster/connect.js';
import type { Cluster } from '../cluster/writer.js';
import { HOME_CLUSTER } from '../objects/resource.js';
import type { App } from './app.js';
import type { Progress } from './progress.js';

/** The app that a command works on, and its connections. */
export interface Session {
  readonly app: App;
  readonly clusters: Clusters;
  /** Absent unless `--env` has chosen it or `keelson.yaml` declares it. */
  readonly environment?: string;
  /** Stops the work at the next safe point. The ledger is still brought up to date. */
  readonly signal: AbortSignal;
  readonly report: (progress: Progress) => void;
}

/** The home cluster, and the other contexts of the same kubeconfig, each connected when first needed. */
export class Clusters {
  readonly home: Cluster;
  readonly kubeconfig?: string;
  readonly #others = new Map<string, Promise<Cluster>>();

  constructor(home: Cluster, kubeconfig?: string) {
    this.home = home;
    this.kubeconfig = kubeconfig;
  }

  static async open({ kubeconfig, context }: { kubeconfig?: string; context?: string }): Promise<Clusters> {
    return new Clusters(await connect({ kubeconfig, context }), kubeconfig);
  }

  async get(name: string): Promise<Cluster> {
    if (name === HOME_CLUSTER) return this.home;
    const cluster = this.#others.get(name) ?? connect({ kubeconfig: this.kubeconfig, context: name });
    this.#others.set(name, cluster);
    return cluster;
  }
}
