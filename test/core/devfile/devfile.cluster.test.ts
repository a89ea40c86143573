import { relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { flattenDevfile, renderDevfile } from '../../../src/api/devfile.js';
import { checkOpenGraph } from '../../../src/core/inspect/findings.js';
import { openGraph } from '../../../src/core/inspect/open.js';
import { writeYaml } from '../../../src/core/objects/yaml/write.js';
import { noCluster, TestCluster } from '../../support/cluster.js';
import { tempFolder } from '../../support/files.js';
import { FULL_EXAMPLE } from './full-example.js';
import { CORPUS, devfileText, noCorpus, registryStacks } from './support.js';

/** What `graph check` and a server-side dry run hold against the objects of a devfile. */
async function faultsOf(file: string, devfile: object, cluster, namespace: string) {
  const opened = await openGraph({ sources: { files: [file], cwd: process.cwd(), devfile } });
  const findings = (await checkOpenGraph(opened)).findings.filter(({ severity }) => severity === 'error');
  const { objects } = await renderDevfile(file, devfile);
  const refusals = objects.map(async (object) => {
    const placed = { ...object, metadata: { ...object.metadata, namespace } };
    return cluster.apply(placed, { dryRun: true }).then(
      () => [],
      (error) => [error.message],
    );
  });
  return [...findings.map(({ message }) => message), ...(await Promise.all(refusals)).flat()];
}

describe.skipIf(noCluster())('on a real API server', () => {
  test('the CRDs take a workspace and a template, and the template serves as a parent', async () => {
    const cluster = new TestCluster();
    const namespace = await cluster.freshNamespace();
    const cwd = tempFolder({
      'devfile.yaml': writeYaml(FULL_EXAMPLE),
      'child.yaml': devfileText({ parent: { kubernetes: { name: 'my-shop' }, variables: { tag: '24' } } }),
      'orphan.yaml': devfileText({ parent: { kubernetes: { name: 'gone', namespace } } }),
    });
    const applyOutput = async (...args: string[]) => {
      const { stdout } = await cluster.keelson(['devfile', ...args], { cwd });
      return cluster.kubectl(
        ['apply', '-n', namespace, '--validate=strict', '-f', '-', '-o', 'json'],
        stdout,
      );
    };
    await applyOutput('schema', 'crds');
    const crds = ['devworkspaces', 'devworkspacetemplates'].map((name) => `crd/${name}.workspace.devfile.io`);
    await cluster.kubectl(['wait', '--for=condition=Established', ...crds]);

    const workspace = (await applyOutput('merge', '--as', 'workspace')).json;
    const { schemaVersion: _version, metadata: _metadata, ...content } = (await flattenDevfile(cwd)).devfile;
    expect(workspace.spec.template).toMatchObject(content);
    const twoMembers = { components: [{ name: 'a', volume: {}, container: { image: 'a' } }] };
    const ambiguous = {
      ...workspace,
      metadata: { name: 'bad', namespace },
      spec: { started: true, template: twoMembers },
    };
    await expect(cluster.apply(ambiguous)).rejects.toThrow('one and only one schema');

    await applyOutput('merge', '--as', 'template');
    const child = await cluster.keelson(['devfile', 'merge', 'child.yaml', '-n', namespace, '--json'], {
      cwd,
    });
    expect(child.json.devfile.variables).toEqual({ tag: '24' });
    expect(child.json.devfile.components[0].attributes).toEqual({
      'api.devfile.io/imported-from': `name: my-shop, namespace: ${namespace}`,
    });
    const orphan = await cluster.keelson(['devfile', 'merge', 'orphan.yaml'], { cwd });
    expect(orphan.stderr).toMatch(/^orphan.yaml:3:3: error: .* has no DevWorkspaceTemplate "gone"/);
  });

  test('the objects of a devfile that uses every feature pass the check and a dry run', async () => {
    const cluster = new TestCluster();
    const file = `${tempFolder({ 'devfile.yaml': writeYaml(FULL_EXAMPLE) })}/devfile.yaml`;
    const faults = await faultsOf(
      file,
      { domain: 'dev.test' },
      await cluster.connect(),
      await cluster.freshNamespace(),
    );
    expect(faults).toEqual([]);
  });

  test('a restricted namespace admits the pod only when it is rendered for one', async () => {
    const cluster = new TestCluster();
    const [connection, namespace] = [await cluster.connect(), await cluster.freshNamespace()];
    await cluster.kubectl(['label', 'namespace', namespace, 'pod-security.kubernetes.io/enforce=restricted']);
    const folder = tempFolder({ 'devfile.yaml': writeYaml(FULL_EXAMPLE) });
    async function admit(options) {
      const { objects } = await renderDevfile(folder, options);
      const { spec } = objects.find(({ kind }) => kind === 'Deployment').spec.template;
      return connection.apply(
        { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'dev', namespace }, spec },
        { dryRun: true },
      );
    }
    await expect(admit({})).rejects.toThrow('violates PodSecurity');
    await expect(admit({ podSecurity: 'restricted' })).resolves.toMatchObject({ kind: 'Pod' });
  });

  describe.skipIf(noCorpus())('the registry stacks', () => {
    test('pass the check and a dry run, for development and for deploy', async () => {
      const cluster = new TestCluster();
      const [connection, namespace] = [await cluster.connect(), await cluster.freshNamespace()];
      const faults: string[] = [];
      const stacks = registryStacks();
      for (const file of stacks) {
        const { devfile } = await flattenDevfile(file);
        const deploys = devfile.commands?.some(
          (command) => (command.composite ?? command.apply)?.group?.kind === 'deploy',
        );
        for (const options of deploys
          ? [{ domain: 'dev.test' }, { deploy: true }]
          : [{ domain: 'dev.test' }]) {
          const found = await faultsOf(file, options, connection, namespace).catch((error) => [
            error.message,
          ]);
          faults.push(
            ...found.map((fault) => `${relative(CORPUS, file)} ${JSON.stringify(options)}: ${fault}`),
          );
        }
      }
      expect(stacks).toHaveLength(90);
      // This stack's own manifests are for OpenShift.
      expect(faults).toEqual([expect.stringMatching(/java-wildfly\/2\.0\.0.*"deploy".*no kind Route/)]);
    });
  });
});
