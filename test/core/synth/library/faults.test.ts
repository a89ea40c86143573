import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as plus from 'cdk8s-plus-33';
import { Construct } from 'constructs';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import {
  ApiObject,
  App,
  Chart,
  DependencyGraph,
  DependencyVertex,
  JsonPatch,
  Lazy,
  Size,
  YamlOutputType,
} from '../../../../src/core/synth/library/index.js';
import { tempFolder } from '../../../support/files.js';
import { filesUnder } from '../project.js';

let warnings: string[];
beforeEach(() => {
  warnings = [];
  vi.spyOn(process, 'emitWarning').mockImplementation((message) => void warnings.push(`${message}`));
});
afterEach(() => void vi.restoreAllMocks());

const newChart = (props = {}) => new Chart(new App(), 'c', props);
const add = (scope, id: string, more = {}) =>
  new ApiObject(scope, id, { apiVersion: 'v1', kind: 'ConfigMap', ...more });
const named = (scope, id: string) => add(scope, id, { metadata: { name: id } });
const names = (chart: Chart) => chart.toJson().map(({ metadata }) => metadata.name);

describe('no object is lost', () => {
  function perResource(...metadata) {
    const outdir = join(tempFolder(), 'dist');
    const app = new App({ outdir, yamlOutputType: YamlOutputType.FILE_PER_RESOURCE });
    const chart = new Chart(app, 'c');
    for (const [index, each] of metadata.entries()) add(chart, `o${index}`, { metadata: each });
    return { app, outdir };
  }

  test('only colliding files get the namespace in their name', () => {
    const { app, outdir } = perResource(
      { name: 'a', namespace: 'x' },
      { name: 'a', namespace: 'y' },
      { name: 'b', namespace: 'x' },
    );
    app.synth();
    expect(Object.keys(filesUnder(outdir))).toEqual([
      'ConfigMap.a.x.k8s.yaml',
      'ConfigMap.a.y.k8s.yaml',
      'ConfigMap.b.k8s.yaml',
    ]);
  });

  test('files that still collide are refused, and nothing is written', () => {
    const { app, outdir } = perResource({ name: 'a:b' }, { name: 'ab' });
    expect(() => app.synth()).toThrow("'c/o0' and 'c/o1' would both be written to ConfigMap.ab");
    expect(existsSync(outdir)).toBe(false);
  });

  test('two objects that truncation gives one name are both written, with a warning', () => {
    const chart = newChart({ disableResourceNameHashes: true });
    for (const suffix of ['1', '2']) add(chart, 'x'.repeat(63) + suffix);
    expect(App.of(chart).synthYaml().match(/^kind/gm)).toHaveLength(2);
    expect(warnings).toEqual([
      expect.stringMatching(/'c\/x+1' and 'c\/x+2' are both default\/ConfigMap\/x+,/),
    ]);
  });

  test('an object that depends on itself stays', () => {
    const chart = newChart();
    const object = named(chart, 'a');
    object.addDependency(object);
    expect(names(chart)).toEqual(['a']);
  });
});

describe('order', () => {
  test('a cycle names all its members', () => {
    const chart = newChart();
    const [a, b, c] = ['a', 'b', 'c'].map((id) => named(chart, id));
    a.addDependency(b);
    b.addDependency(c);
    c.addDependency(a);
    expect(() => chart.toJson()).toThrow('Dependency cycle detected: c/a => c/b => c/c => c/a');
    expect(() => new DependencyGraph(chart.node)).toThrow('c/a => c/b => c/c => c/a');
  });

  test('a vertex refuses the edge that closes a cycle', () => {
    const chart = newChart();
    const [a, b] = ['a', 'b'].map((id) => new DependencyVertex(named(chart, id)));
    a.addChild(b);
    expect(() => b.addChild(a)).toThrow('c/b => c/a => c/b');
    expect(b.outbound).toEqual([]);
  });

  test('a chain of 10,000 objects is sorted', () => {
    const chart = newChart();
    const objects = Array.from({ length: 10_000 }, (_, index) => named(chart, `o${index}`));
    for (const [index, object] of objects.slice(0, -1).entries()) object.addDependency(objects[index + 1]);
    expect(names(chart)).toEqual(objects.map(({ name }) => name).reverse());
    expect(new DependencyGraph(chart.node).topology()).toHaveLength(10_001);
  });

  test('a chain of 200 charts is sorted, and validated once', () => {
    const app = new App();
    const validate = vi.fn(() => []);
    app.node.addValidation({ validate });
    const charts = Array.from({ length: 200 }, (_, index) => new Chart(app, `c${index}`));
    for (const [index, chart] of charts.entries()) {
      for (let each = 0; each < 10; each++) add(chart, `o${each}`);
      if (index > 0) charts[index - 1].addDependency(chart);
    }
    expect(app.synthYaml()).toMatch(/^apiVersion: v1\nkind: ConfigMap\nmetadata:\n {2}name: c199-o0-/);
    expect(validate).toHaveBeenCalledTimes(1);
  });

  test('all failed validations are in one error', () => {
    const chart = newChart();
    chart.node.addValidation({ validate: () => ['first'] });
    named(chart, 'a').node.addValidation({ validate: () => ['second'] });
    expect(() => chart.toJson()).toThrow('errors:\n  [c] first\n  [c/a] second');
  });
});

describe('patches', () => {
  function deployment() {
    const chart = newChart();
    return {
      chart,
      object: ApiObject.of(new plus.Deployment(chart, 'd', { containers: [{ image: 'nginx' }] })),
    };
  }

  /** Rebuilds its object as generated classes do. */
  class Generated extends ApiObject {
    override toJson() {
      const { spec, ...others } = super.toJson();
      return {
        ...others,
        spec: { apiURL: spec.apiUrl, maxSurge: spec.maxSurge?.value, list: spec.list?.slice(0, 1) },
      };
    }
  }
  const generated = (chart) =>
    new Generated(chart, 'g', { apiVersion: 'v1', kind: 'G', spec: { list: [1] } });

  test.each([
    ['/spec/unknown', 1],
    ['/spec/maxSurge', 1],
    ['/spec/list/-', 2],
    ['/spec', { apiUrl: 'kept', unknown: 'lost' }],
  ])('one that the class drops at %s is reported', (path, value) => {
    const chart = newChart();
    generated(chart).addJsonPatch(JsonPatch.add(path, value));
    chart.toJson();
    expect(warnings).toEqual([expect.stringContaining(`construct c/g: The patch of ${path} is missing`)]);
  });

  test('one that is renamed, unwrapped or overridden by a later patch is not', () => {
    const chart = newChart();
    const patches = [JsonPatch.add('/spec/apiUrl', 'a'), JsonPatch.add('/spec/apiUrl', 'b')];
    generated(chart).addJsonPatch(...patches, JsonPatch.add('/spec/maxSurge', { value: 1 }));
    expect(chart.toJson()[0].spec).toMatchObject({ apiURL: 'b', maxSurge: 1 });
    expect(warnings).toEqual([]);
  });

  test('a final patch reaches the manifest', () => {
    const chart = newChart();
    generated(chart).addFinalJsonPatch(JsonPatch.add('/spec/maxSurge', 1));
    expect(chart.toJson()[0].spec.maxSurge).toBe(1);
  });

  test('a Lazy in a patch is produced', () => {
    const object = add(newChart(), 'a');
    object.addJsonPatch(JsonPatch.add('/data', { key: Lazy.any({ produce: () => 'late' }) }));
    expect(object.toJson().data).toEqual({ key: 'late' });
  });

  test('a failed patch names its path, and does not print the object', () => {
    const object = add(newChart(), 'a', { data: { password: 'hunter2' } });
    object.addJsonPatch(JsonPatch.test('/kind', 'Secret'));
    expect(() => object.toJson()).toThrow(/"test \/kind": Test operation failed\.$/);
    const orphan = add(newChart(), 'a');
    orphan.addJsonPatch(JsonPatch.add('/spec/a/b', 1));
    expect(() => orphan.toJson()).toThrow('"add /spec/a/b": its parent does not exist');
  });

  test('cdk8s-plus works on our App while it loads cdk8s itself', () => {
    const { chart, object } = deployment();
    object.addJsonPatch(JsonPatch.replace('/spec/replicas', 7));
    expect(chart.toJson()[0].spec).toMatchObject({
      replicas: 7,
      template: { spec: { containers: [{ image: 'nginx' }] } },
    });
  });
});

describe('values', () => {
  test('a class instance is named by its path, with the remedy', () => {
    const object = add(newChart(), 'a', { spec: { items: [{ size: Size.gibibytes(1) }] } });
    expect(() => object.toJson()).toThrow("of type 'Size' at spec.items[0].size. Call asString() on it.");
  });

  test('a tree with no App uses the built-in resolvers', () => {
    const chart = new Chart(new Construct(undefined as never, ''), 'c');
    add(chart, 'a', { data: Lazy.any({ produce: () => ({ key: 'value' }) }) });
    expect(chart.toJson()[0].data).toEqual({ key: 'value' });
  });

  test('constructor and __proto__ are keys like any other', () => {
    const chart = newChart();
    add(chart, 'a', { data: JSON.parse('{"constructor": "x", "__proto__": "z"}') });
    expect(App.of(chart).synthYaml()).toContain('data:\n  __proto__: z\n  constructor: x\n');
  });

  test('a value that contains itself, and a resolver without end, are told apart', () => {
    const spec = { self: {} };
    spec.self = spec;
    expect(() => add(newChart(), 'a', { spec }).toJson()).toThrow('Does a value contain itself?');
    const app = new App({ resolvers: [{ resolve: (context) => context.replaceValue(1) }] });
    expect(() => add(new Chart(app, 'c'), 'a').toJson()).toThrow('without end');
  });

  test.each(['0o17', '0X1F', '0B11', 'a\u2028b'])(
    'the string %j, which kubectl misreads, gets a warning',
    (value) => {
      const chart = newChart();
      add(chart, 'a', { data: { value } });
      App.of(chart).synthYaml();
      expect(warnings).toEqual([expect.stringContaining('the string at data.value')]);
    },
  );

  test("a chart's namespace comes off cluster-scoped kinds on request", () => {
    const app = new App({ stripClusterNamespaces: true });
    const chart = new Chart(app, 'c', { namespace: 'dev' });
    add(chart, 'a', { kind: 'Namespace' });
    add(chart, 'b');
    expect(
      app
        .synthYaml()
        .split('---')
        .map((text) => text.includes('namespace: dev')),
    ).toEqual([false, true]);
  });
});
