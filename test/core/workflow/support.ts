import { writeYamlStream } from '../../../src/core/objects/yaml/write.js';
import { releaseOf } from '../../../src/core/plan/release.js';
import { diff } from '../../../src/core/release/diff.js';
import { up } from '../../../src/core/release/up.js';
import { render } from '../../../src/core/sources/render.js';
import { tempFolder } from '../../support/files.js';
import { configMap, TestApp } from '../release/support.js';

export const application = (spec, name = 'app') => ({
  apiVersion: 'core.oam.dev/v1beta1',
  kind: 'Application',
  metadata: { name },
  spec: { components: [], ...spec },
});

/** A component that is one ConfigMap of the same name. */
export const settings = (name, data = { key: 'value' }, more = {}) => ({
  name,
  type: 'k8s-objects',
  properties: { objects: [configMap(name, data)] },
  ...more,
});

/** With `pending` as its image, it never becomes healthy. */
export const worker = (name, image = 'nginx', more = {}) => ({
  name,
  type: 'worker',
  properties: { image },
  ...more,
});

export const step = (name, type, properties, more = {}) => ({ name, type, properties, ...more });
export const applying = (component, more) => step(component, 'apply-component', { component }, more);
export const exporting = (name, data = { key: 'value' }, more = {}) =>
  step(name, 'export2config', { configName: name, data }, more);
export const steps = (...list) => ({ workflow: { steps: list } });
export const gives = (name, valueFrom) => ({ outputs: [{ name, valueFrom }] });
export const takes = (from, parameterKey) => ({ inputs: [{ from, parameterKey }] });
export const decoded = (text) => Buffer.from(text, 'base64').toString();
export const policy = (type, properties, name = type) => ({ name, type, properties });

export const definition = (kind, name, template, more = {}) => ({
  apiVersion: 'core.oam.dev/v1beta1',
  kind,
  metadata: { name },
  spec: { schematic: { cue: { template: `${template}\nparameter: {}` } }, ...more },
});

export const stepType = (name, template) => definition('WorkflowStepDefinition', name, template);

/** An Application in a namespace of its own, driven in this process. */
export class TestApplication {
  /** Definitions and other objects that go with the Application. */
  definitions = [];
  /** Further files beside it. */
  files = {};

  static async create(options) {
    return Object.assign(new TestApplication(), { app: await TestApp.create(options) });
  }

  async release(spec) {
    const { app, clusters } = this.app.session;
    const cwd = tempFolder({
      ...this.files,
      'app.yaml': writeYamlStream([...this.definitions, application(spec, app.name)]),
    });
    const sources = await render({
      files: ['app.yaml'],
      cwd,
      namespace: app.namespace,
      target: clusters.home,
      cluster: { kubeconfig: clusters.kubeconfig },
    });
    return releaseOf(sources);
  }

  async up(spec, options) {
    return up(this.app.session, await this.release(spec), this.app.options(options));
  }

  async diff(spec) {
    return (await diff(this.app.session, await this.release(spec), this.app.options())).summary;
  }

  /** The data of each ConfigMap, by its name. */
  async data() {
    return Object.fromEntries(
      (await this.app.configMaps()).map(({ metadata, data }) => [metadata.name, data]),
    );
  }

  names() {
    return this.app.configMapNames();
  }

  get notes() {
    return this.app.progress.filter(({ type }) => type === 'note').map(({ message }) => message);
  }

  /** The names of the objects that were written or deleted, in order. */
  get writes() {
    return this.app.progress.filter(({ type }) => type === 'done').map(({ id }) => id.split('/').at(-1));
  }
}
