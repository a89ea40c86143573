import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readOneDocument } from '../../src/core/objects/yaml/read.js';
import { writeYaml, writeYamlStream } from '../../src/core/objects/yaml/write.js';
import { configMap, within } from '../core/release/support.js';
import { application, applying, exporting, policy, settings, step } from '../core/workflow/support.js';
import { eventually, noCluster, privatePlane } from '../support/cluster.js';
import { kubeconfigText } from '../support/cluster-plane.js';
import { crd } from '../support/crd.js';
import { writeFiles } from '../support/files.js';
import { missing } from '../support/programs.js';
import { KEELSON, Tmux } from '../support/tmux.js';
import { project } from './project.js';

const OWN_PLANE = { timeout: 400_000 };

const appFile = (spec) => ({ 'app.yaml': writeYamlStream([application(spec)]) });

async function installKinds(cluster, ...kinds) {
  for (const kind of kinds) {
    const definition = crd('core.oam.dev', kind, { versions: ['v1beta1'] });
    await cluster.apply(definition);
    await eventually(() => cluster.kubectl(['get', definition.spec.names.plural]));
  }
}

describe.skipIf(noCluster())('a workflow', () => {
  const gated = appFile({
    workflow: {
      steps: [exporting('first'), step('gate', 'suspend', { message: 'Look.' }), exporting('second')],
    },
  });

  test('with no terminal, is suspended until up --resume', async () => {
    const { keelson, data } = await project(gated);
    expect(await keelson('up -f app.yaml --yes')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(
        'suspended in revision 1 (step "gate": Look). Go on with `keelson up --resume`',
      ),
    });
    expect(Object.keys(await data())).toEqual(['first']);
    expect((await keelson('status --name app --exit-code')).code).toBe(1);
    expect((await keelson('up -f app.yaml --yes --resume --json')).json.status).toBe('succeeded');
    expect(Object.keys(await data())).toEqual(['first', 'second']);
    expect((await keelson('up -f app.yaml --json')).json).toMatchObject({ status: 'succeeded', revision: 1 });
  });

  test.skipIf(missing('tmux'))('on a terminal, asks at a suspend step', async () => {
    const { cwd, cluster, namespace, data } = await project(gated);
    const tmux = new Tmux({ cwd, env: cluster.env });
    tmux.run(`${KEELSON} up -f app.yaml -n ${namespace}`);
    await tmux.sees('Go ahead? [y/N]');
    tmux.press('y', 'Enter');
    await tmux.sees('Suspended at step "gate": Look. Go on? [y/N]');
    expect(Object.keys(await data())).toEqual(['first']);
    tmux.press('y', 'Enter');
    await tmux.sees('is at revision 1.');
    expect(Object.keys(await data())).toEqual(['first', 'second']);
  });

  test('diff counts a change to a step that takes inputs as pending', async () => {
    const version = (key) =>
      appFile({
        components: [settings('first')],
        workflow: {
          steps: [
            applying('first', { outputs: [{ name: 'uid', valueFrom: 'output.metadata.uid' }] }),
            exporting('second', { key }, { inputs: [{ from: 'uid', parameterKey: 'data.uid' }] }),
          ],
        },
      });
    const { keelson, cwd } = await project(version('1'));
    await keelson('up -f app.yaml --yes');
    expect((await keelson('diff -f app.yaml --exit-code')).code).toBe(0);
    writeFiles(cwd, version('2'));
    expect(await keelson('diff -f app.yaml --exit-code')).toMatchObject({
      code: 3,
      stdout: expect.stringContaining('The rest is known only during the run.'),
    });
  });
});

describe.skipIf(noCluster())('two clusters', () => {
  test(
    'by topology: each gets its own copy, which is pruned, rolled back and removed',
    OWN_PLANE,
    async () => {
      const version = (...policies) => appFile({ components: [settings('web')], policies });
      const { cluster: edge } = await privatePlane({ context: 'edge', controllers: false });
      const home = policy('topology', { clusters: ['local'] }, 'home');
      const both = appFile({
        components: [settings('web')],
        policies: [
          home,
          policy('topology', { clusterLabelSelector: { region: 'north' } }, 'north'),
          policy('override', { components: [settings('web', { key: 'north' })] }),
        ],
        workflow: {
          steps: [
            step('home', 'deploy', { policies: ['home'] }),
            step('north', 'deploy', { policies: ['north', 'override'] }),
          ],
        },
      });
      const { keelson, cluster, cwd, namespace, data } = await project(both);
      const kubeconfig = readOneDocument(kubeconfigText(cluster.fields, edge.fields), 'kubeconfig').value;
      kubeconfig.contexts[1].context.extensions = [
        { name: 'keelson.dev/labels', extension: { region: 'north' } },
      ];
      writeFiles(cwd, { kubeconfig: writeYaml(kubeconfig) });
      const run = (line) => keelson(`${line} --kubeconfig kubeconfig --json`);
      const copies = async () => [(await data()).web?.key, (await data(edge)).web?.key];

      const refused = await run('up -f app.yaml --yes');
      expect(refused.json.error.message).toBe(
        `The namespace "${namespace}" does not exist in cluster "edge".`,
      );
      expect(await copies()).toEqual([undefined, undefined]);
      await edge.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } });
      expect((await run('up -f app.yaml --yes')).json.status).toBe('succeeded');
      expect(await copies()).toEqual(['value', 'north']);
      expect((await run('status --name app')).json.objects.map((object) => object.cluster)).toEqual([
        undefined,
        'edge',
      ]);

      writeFiles(cwd, version(home));
      await run('up -f app.yaml --yes');
      expect(await copies()).toEqual(['value', undefined]);
      await run('rollback --name app --yes');
      expect(await copies()).toEqual(['value', 'north']);
      writeFiles(cwd, version(policy('topology', { clusters: ['edge', cluster.fields.context, 'local'] })));
      await run('up -f app.yaml --yes');
      expect(await copies()).toEqual(['value', 'value']);
      await run('down --name app --yes');
      expect(await copies()).toEqual([undefined, undefined]);
    },
  );
});

describe.skipIf(noCluster())('a cluster with KubeVela in it', () => {
  const definition = (namespace, name) => ({
    apiVersion: 'core.oam.dev/v1beta1',
    kind: 'ComponentDefinition',
    metadata: { name, namespace },
    spec: {
      schematic: {
        cue: {
          template: `output: {apiVersion: "v1", kind: "ConfigMap", data: from: "${namespace}"}\nparameter: {}`,
        },
      },
    },
  });

  test(
    "lends its definitions, the app's namespace first, and runs an app that is depended on",
    OWN_PLANE,
    async () => {
      const { cluster } = await privatePlane({ controllers: false });
      const components = ['worker', 'note'].map((type) => ({ name: type, type }));
      const { keelson, namespace, cwd, data } = await project(appFile({ components }), cluster);
      await installKinds(cluster, 'ComponentDefinition', 'Application');
      await cluster.apply(
        { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'vela-system' } },
        definition('vela-system', 'worker'),
        definition('vela-system', 'note'),
        definition(namespace, 'note'),
      );
      await keelson('up -f app.yaml --yes');
      expect(await data()).toEqual({ note: { from: namespace }, worker: { from: 'vela-system' } });

      const own =
        'output: {apiVersion: "v1", kind: "ConfigMap", data: from: context.clusterVersion.gitVersion}';
      writeFiles(cwd, {
        'own.yaml': writeYaml({
          ...definition(namespace, 'note'),
          spec: { schematic: { cue: { template: own } } },
        }),
      });
      await keelson('up -f app.yaml -f own.yaml --yes');
      expect((await data()).note.from).toBe(
        (await cluster.kubectl(['version', '-o=json'])).json.serverVersion.gitVersion,
      );

      const confined = await cluster.account({ namespace });
      const { stderr } = await confined.keelson(['diff', '-f', 'app.yaml'], { cwd });
      expect(stderr).toContain('You may not list the ComponentDefinitions in "vela-system"');

      const stored = writeYaml(application({}, 'base'));
      await cluster.apply(within(namespace, configMap('base', { application: stored })));
      const steps = [step('base', 'depends-on-app', { name: 'base', namespace }), exporting('after')];
      writeFiles(cwd, appFile({ workflow: { steps } }));
      const running = keelson('up -f app.yaml --yes');
      const patch = ['patch', 'application', 'base', '-n', namespace, '--type=merge'];
      await eventually(() => cluster.kubectl([...patch, '-p', '{"status": {"status": "running"}}']));
      expect(await running).toMatchObject({ code: 0 });
      expect(Object.keys(await data())).toEqual(['after']);
      const { changes } = (await keelson('up -f app.yaml --yes --json')).json;
      expect(changes.map(({ action }) => action)).toEqual(['unchanged', 'unchanged']);
    },
  );

  test('--controller waits for what the controller reports', OWN_PLANE, async () => {
    const { cluster } = await privatePlane({ controllers: false });
    const { keelson, namespace } = await project(appFile({ components: [settings('web')] }), cluster);
    await installKinds(cluster, 'Application');
    const report = (status) =>
      cluster.kubectl([
        'patch',
        'application/app',
        '-n',
        namespace,
        '--type=merge',
        '-p',
        JSON.stringify({ status }),
      ]);
    await keelson('up -f app.yaml --controller --yes --no-wait');

    await report({ status: 'unhealthy', services: [{ name: 'web', healthy: false, message: 'Ready:0/1' }] });
    expect(await keelson('up -f app.yaml --controller --yes --timeout 0')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('not healthy after 0 s: unhealthy; web: Ready:0/1'),
    });
    await report({ status: 'workflowFailed' });
    expect((await keelson('up -f app.yaml --controller --yes')).stderr).toContain(
      'has failed: workflowFailed',
    );
    await report({ status: 'running' });
    expect((await keelson('up -f app.yaml --controller --yes')).code).toBe(0);
  });
});

describe.skipIf(noCluster())("an Appfile's build", () => {
  /** Stands in for docker and kind: it logs its name and its arguments, one to a line. */
  const RECORDER = '#!/bin/sh\nprintf "%s\\n" "$(basename "$0")" "$@" >> calls\nexit $STATUS\n';

  async function building(build) {
    const appfile = writeYaml({ name: 'shop', services: { web: { type: 'worker', image: 'web:1', build } } });
    const { keelson, cwd } = await project({
      'vela.yaml': appfile,
      'bin/docker': RECORDER,
      'bin/kind': RECORDER,
    });
    for (const name of ['docker', 'kind']) chmodSync(join(cwd, 'bin', name), 0o755);
    const PATH = [join(cwd, 'bin'), process.env.PATH].join(delimiter);
    const log = join(cwd, 'calls');
    return {
      cwd,
      keelson: (line, STATUS = '0') => keelson(line, { env: { PATH, STATUS } }),
      calls: () => (existsSync(log) ? readFileSync(log, 'utf8').trimEnd().split('\n') : []),
    };
  }

  test('gives docker each argument whole, and is left out by diff and --skip-build', async () => {
    const { keelson, calls, cwd } = await building({
      docker: { file: 'My Dockerfile', context: '$HOME; x' },
    });
    await keelson('diff');
    expect(await keelson('up --yes --no-wait --skip-build')).toMatchObject({ code: 0 });
    expect(calls()).toEqual([]);
    expect(await keelson('up --yes --no-wait')).toMatchObject({ code: 0 });
    expect(calls()).toEqual([
      ...['docker', 'build', '-t', 'web:1', '-f', join(cwd, 'My Dockerfile'), join(cwd, '$HOME; x')],
      ...['docker', 'push', 'web:1'],
    ]);
  });

  test('ships nothing if it fails, and can load the image into kind', async () => {
    const { keelson, calls } = await building({ docker: { context: '.' }, push: { local: 'kind' } });
    expect((await keelson('up --yes --json', '1')).json.error.code).toBe('build/failed');
    expect((await keelson('status --json')).json.error.code).toBe('app/not-found');
    await keelson('up --yes --no-wait');
    expect(calls().slice(-4)).toEqual(['kind', 'load', 'docker-image', 'web:1']);
  });
});
