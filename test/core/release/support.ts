import { Ledger } from '../../../src/core/ledger/ledger.js';
import { Clusters } from '../../../src/core/ledger/session.js';
import { WorkError } from '../../../src/core/objects/errors.js';
import { diff } from '../../../src/core/release/diff.js';
import { down } from '../../../src/core/release/down.js';
import { rollback } from '../../../src/core/release/rollback.js';
import { up } from '../../../src/core/release/up.js';
import { TestCluster } from '../../support/cluster.js';

export const configMap = (name, data = { key: 'value' }, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, ...metadata },
  data,
});

export const secret = (name, stringData) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name },
  stringData,
});

export const claim = (name) => ({
  apiVersion: 'v1',
  kind: 'PersistentVolumeClaim',
  metadata: { name },
  spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
});

export function deployment(name, { replicas = 0, labels = { app: name }, volumes, ...container } = {}) {
  const spec = { volumes, containers: [{ name: 'main', image: 'nginx', ...container }] };
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name },
    spec: { replicas, selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
  };
}

export const envFromKey = (name, key) => ({
  env: [{ name: 'SETTING', valueFrom: { configMapKeyRef: { name, key } } }],
});

export const within = (namespace, object) => ({ ...object, metadata: { ...object.metadata, namespace } });

export const withSpec = (object, spec) => ({ ...object, spec: { ...object.spec, ...spec } });

export const annotated = (object, annotations) => ({
  ...object,
  metadata: { ...object.metadata, annotations },
});

export const containerOf = (workload) => workload.spec.template.spec.containers[0];

/** Runs kubectl in the app's namespace, with an object as its input. */
export const kubectl = (app, args, object?) =>
  app.cluster.kubectl(['-n', app.namespace, ...args.split(' ')], object && JSON.stringify(object));

/** An object with a resource policy. */
export const withResourcePolicy = (object, policy) => ({ source: { object, origin: {} }, policy });

export const asResources = (objects) =>
  objects.map((object, index) =>
    object.source ? object : { source: { object, origin: { file: 'app.yaml', line: index + 1 } } },
  );

/** `{ 'ConfigMap/a': 'create' }` for each change. */
export const actionsOf = ({ changes }) =>
  Object.fromEntries(changes.map(({ id, action }) => [id.slice(id.indexOf('/') + 1), action]));

/** An app in a namespace of its own, driven in this process. */
export class TestApp {
  progress = [];

  static async create({ name = 'app', namespace, cluster = new TestCluster() } = {}) {
    const app = new TestApp();
    app.cluster = cluster;
    app.namespace = namespace ?? (await cluster.freshNamespace('up'));
    app.api = await cluster.connect();
    app.session = {
      app: { name, namespace: app.namespace },
      clusters: new Clusters(app.api, cluster.kubeconfig),
      signal: new AbortController().signal,
      report: (progress) => app.progress.push(progress),
    };
    return app;
  }

  options({ wait = false, timeoutMs = 60_000, resume, confirm, ask, rollbackOnFailure, ...consent } = {}) {
    return {
      wait,
      timeoutMs,
      resume,
      consent,
      references: {},
      show: () => {},
      confirm,
      ask,
      rollbackOnFailure,
    };
  }

  up(objects, { checks = [], images, ...options } = {}) {
    return up(
      this.session,
      { resources: asResources(objects), healthChecks: checks, images },
      this.options(options),
    );
  }

  async diff(objects, options) {
    const release = { resources: asResources(objects), healthChecks: [] };
    return (await diff(this.session, release, this.options(options))).summary;
  }

  down(options) {
    return down(this.session, this.options(options));
  }

  rollback(revision, options) {
    return rollback(this.session, revision, this.options(options));
  }

  /** The same app, with a session that is interrupted at its first progress report of this type. */
  stoppedAt(type) {
    const interruption = new AbortController();
    const report = (progress) =>
      progress.type === type && interruption.abort(new WorkError('Interrupted.', { code: 'up/interrupted' }));
    return Object.assign(new TestApp(), this, {
      session: { ...this.session, signal: interruption.signal, report },
    });
  }

  ledger() {
    return Ledger.open(this.session);
  }

  async listed() {
    return [...(await this.ledger()).entries.values()].map(({ address }) => address.name).sort();
  }

  ref({ apiVersion, kind, metadata }) {
    return { apiVersion, kind, name: metadata.name, namespace: this.namespace };
  }

  live(object) {
    return this.api.get(this.ref(object));
  }

  /** Changes a live object as somebody else would. */
  edit(object, patch, options) {
    return this.api.patch(this.ref(object), patch, { fieldManager: 'somebody', ...options });
  }

  /** Creates objects as somebody else would. */
  plant(...objects) {
    return this.cluster.apply(...objects.map((object) => within(this.namespace, object)));
  }

  async configMaps() {
    const { items } = await this.api.list(
      { apiVersion: 'v1', kind: 'ConfigMap' },
      { namespace: this.namespace },
    );
    return items.filter(({ metadata }) => metadata.name !== 'kube-root-ca.crt');
  }

  async configMapNames() {
    return (await this.configMaps()).map(({ metadata }) => metadata.name).sort();
  }
}
