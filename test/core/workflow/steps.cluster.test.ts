import { describe, expect, test } from 'vitest';
import { eventually, noCluster } from '../../support/cluster.js';
import { actionsOf, configMap, deployment, envFromKey, secret } from '../release/support.js';
import {
  applying,
  decoded,
  definition,
  exporting,
  policy,
  settings,
  step,
  steps,
  TestApplication,
  takes,
  worker,
} from './support.js';

const uidOf = (name) => ({ outputs: [{ name, valueFrom: 'output.metadata.uid' }] });

describe.skipIf(noCluster())('components', () => {
  test('one is applied only once those it depends on are healthy, even with --no-wait', async () => {
    const oam = await TestApplication.create();
    const version = (image) => ({
      components: [settings('web', undefined, { dependsOn: ['db'] }), worker('db', image), settings('free')],
    });
    await expect(oam.up(version('pending'), { timeoutMs: 300 })).rejects.toMatchObject({
      code: 'up/timeout',
    });
    expect(await oam.names()).toEqual(['free']);
    await oam.up(version('nginx'));
    expect(await oam.names()).toEqual(['free', 'web']);
  });

  test("a trait's stage waits for the one before, as the definitions' policies judge it", async () => {
    const oam = await TestApplication.create();
    const map = (name) => `{apiVersion: "v1", kind: "ConfigMap", metadata: name: "${name}", data: {}}`;
    const status = {
      healthPolicy: 'isHealth: (*context.output.data.ready | "no") == "yes"',
      customStatus: 'message: "ask \\(context.name)"',
    };
    oam.definitions = [
      definition('ComponentDefinition', 'gate', `output: ${map('gate')}`, { status }),
      definition('TraitDefinition', 'before', `outputs: before: ${map('before')}`, { stage: 'PreDispatch' }),
      definition('TraitDefinition', 'after', `outputs: after: ${map('after')}`, { stage: 'PostDispatch' }),
    ];
    const spec = {
      components: [{ name: 'gate', type: 'gate', traits: [{ type: 'after' }, { type: 'before' }] }],
    };
    await expect(oam.up(spec, { timeoutMs: 0 })).rejects.toThrow('not healthy after 0 s: ask gate');
    expect(oam.writes).toEqual(['before', 'gate']);
    await oam.app.edit(configMap('gate'), { data: { ready: 'yes' } });
    await oam.up(spec);
    expect(oam.writes).toEqual(['before', 'gate', 'after']);
  });

  test('an object that vanishes ends the wait at once', async () => {
    const oam = await TestApplication.create();
    const failure = oam.up({ components: [worker('db', 'pending')] }, { wait: true }).catch((error) => error);
    await eventually(() => expect(oam.writes).toEqual(['db']));
    await oam.app.api.delete(oam.app.ref(deployment('db')));
    expect(await failure).toMatchObject({ code: 'up/unhealthy' });
  });

  test('an input gets a live value, and its component is pruned only when it leaves the sources', async () => {
    const oam = await TestApplication.create();
    const first = settings('first', undefined, uidOf('uid'));
    const linked = { components: [settings('second', {}, takes('uid', 'objects[0].data.uid')), first] };
    await oam.up({ components: [first, settings('second'), settings('old')] });
    expect(actionsOf(await oam.diff(linked))).toEqual({
      'ConfigMap/first': 'unchanged',
      'ConfigMap/old': 'delete',
    });

    await oam.up(linked);
    const { uid } = (await oam.app.live(configMap('first'))).metadata;
    expect(await oam.data()).toEqual({ first: { key: 'value' }, second: { uid } });
    const again = await oam.up(linked);
    expect([again.revision, ...new Set(Object.values(actionsOf(again)))]).toEqual([2, 'unchanged']);

    expect(actionsOf(await oam.diff({ components: [first] }))['ConfigMap/second']).toBe('delete');
    await oam.up({ components: [first] });
    await oam.app.rollback();
    expect((await oam.data()).second).toEqual({ uid });
  });

  test('a reference to what a waiting step will create is no error, but one to anything else is', async () => {
    const oam = await TestApplication.create();
    const reading = (name) => ({
      components: [settings('first')],
      ...steps(
        applying('first', uidOf('uid')),
        exporting('late', {}, takes('uid', 'data.uid')),
        step('web', 'apply-object', { value: deployment('web', envFromKey(name, 'uid')) }),
      ),
    });
    await expect(oam.up(reading('misspelt'))).rejects.toThrow('misspelt');
    expect(oam.writes).toEqual([]);
    await oam.up(reading('late'));
    expect(oam.writes).toEqual(['first', 'late', 'web']);
  });

  test('what an object that was known only during the run still uses is not pruned', async () => {
    const oam = await TestApplication.create();
    const first = settings('first', undefined, uidOf('uid'));
    const properties = { objects: [deployment('web', envFromKey('used', 'key'))] };
    const web = {
      name: 'web',
      type: 'k8s-objects',
      properties,
      ...takes('uid', 'objects[0].metadata.labels.uid'),
    };
    await oam.up({ components: [first, web, settings('used')] });
    await expect(oam.up({ components: [first, web] })).rejects.toThrow('still uses it');
    expect(await oam.names()).toContain('used');
  });
});

describe.skipIf(noCluster())('a workflow', () => {
  const stuck = { components: [worker('stuck', 'pending')] };

  test('step by step, skips what follows a failure unless its condition asks for it, and prunes nothing', async () => {
    const oam = await TestApplication.create();
    await oam.up({ components: [settings('old')] });
    const workflow = steps(
      applying('stuck', { timeout: '300ms' }),
      exporting('plain'),
      exporting('on-timeout', undefined, { if: 'status.stuck.timeout && status.plain.skipped' }),
      exporting('on-success', undefined, { if: 'status.stuck.succeeded' }),
      exporting('always', undefined, { if: 'always' }),
    );
    await expect(oam.up({ ...stuck, ...workflow })).rejects.toThrow(/^Step "stuck": /);
    expect(await oam.names()).toEqual(['always', 'old', 'on-timeout']);
  });

  test('as a DAG, runs all that does not depend on the failed step', async () => {
    const oam = await TestApplication.create();
    const list = [
      exporting('last', undefined, { dependsOn: ['free'] }),
      applying('stuck', { timeout: '300ms' }),
      exporting('blocked', undefined, { dependsOn: ['stuck'] }),
      exporting('behind', undefined, { dependsOn: ['blocked'] }),
      exporting('free'),
    ];
    await expect(oam.up({ ...stuck, workflow: { mode: { steps: 'DAG' }, steps: list } })).rejects.toThrow(
      'stuck',
    );
    expect(oam.writes.filter((name) => name !== 'stuck')).toEqual(['free', 'last']);
  });

  test('a slow deploy does not undo an output that another step has set meanwhile', async () => {
    const oam = await TestApplication.create();
    const outputs = [{ name: 'key', valueFrom: 'output.data.key' }];
    const list = [
      applying('source'),
      step('slow', 'deploy', { policies: ['gate'] }, { dependsOn: ['source'] }),
      step('renew', 'deploy', { policies: ['renewed'] }, { dependsOn: ['source'] }),
      exporting('result', {}, { dependsOn: ['slow', 'renew'], ...takes('key', 'data.key') }),
    ];
    const running = oam.up({
      components: [settings('source', { key: 'old' }, { outputs }), worker('gate', 'pending')],
      policies: [
        policy('override', { selector: ['gate'] }, 'gate'),
        policy(
          'override',
          { selector: ['source'], components: [settings('source', { key: 'new' })] },
          'renewed',
        ),
      ],
      workflow: { mode: { steps: 'DAG' }, steps: list },
    });
    await eventually(() => expect(JSON.stringify(oam.app.progress)).toContain('renew: succeeded'));
    const template = { spec: { containers: [{ name: 'gate', image: 'nginx' }] } };
    await eventually(() => oam.app.edit(deployment('gate'), { spec: { template } }));
    await running;
    expect((await oam.data()).result).toEqual({ key: 'new' });
  });

  test('runs the steps of a group together, between its neighbours', async () => {
    const oam = await TestApplication.create();
    const waiting = step('read', 'read-object', { ...oam.app.ref(configMap('inner')) });
    const group = { name: 'group', type: 'step-group', subSteps: [waiting, exporting('inner')] };
    await oam.up(steps(exporting('before'), group, exporting('after')));
    expect(oam.writes).toEqual(['before', 'inner', 'after']);
  });

  test('prunes the objects of a step whose condition has become false', async () => {
    const oam = await TestApplication.create();
    const ref = oam.app.ref(configMap('switch'));
    const workflow = steps(
      step('read', 'read-object', ref, {
        outputs: [{ name: 'state', valueFrom: 'output.value.data.state' }],
      }),
      exporting('feature', undefined, { if: 'inputs.state == "on"', inputs: [{ from: 'state' }] }),
    );
    await oam.app.plant(configMap('switch', { state: 'on' }));
    await oam.up(workflow);
    expect(await oam.names()).toEqual(['feature', 'switch']);
    await oam.app.plant(configMap('switch', { state: 'off' }));
    await oam.up(workflow);
    expect(await oam.names()).toEqual(['switch']);
  });

  test('exports Secrets, for a registry too', async () => {
    const oam = await TestApplication.create();
    const dockerRegistry = { username: 'me', password: 'word', server: 'registry.example' };
    await oam.up(
      steps(
        step('plain', 'export2secret', { secretName: 'plain', data: { token: 'abc' } }),
        step('pull', 'export2secret', { secretName: 'pull', kind: 'docker-registry', dockerRegistry }),
      ),
    );
    expect(decoded((await oam.app.live(secret('plain'))).data.token)).toBe('abc');
    const { type, data } = await oam.app.live(secret('pull'));
    expect(type).toBe('kubernetes.io/dockerconfigjson');
    expect(JSON.parse(decoded(data['.dockerconfigjson']))).toEqual({
      auths: { 'registry.example': { username: 'me', password: 'word', auth: btoa('me:word') } },
    });
  });

  test("no failure quotes a Secret's value, also after a resume", async () => {
    const oam = await TestApplication.create();
    const login = secret('login', { password: 'hunter2' });
    await oam.app.plant(login);
    const output = (valueFrom) => ({ outputs: [{ name: 'password', valueFrom }] });
    const reading = (valueFrom) => step('read', 'read-object', oam.app.ref(login), output(valueFrom));
    const refusal = { message: expect.stringContaining('"***"') };
    const faulty = steps(reading('output.value.data.password + 1'));
    await expect(oam.up(faulty, { allowEmpty: true })).rejects.toMatchObject(refusal);

    const own = {
      name: 'own',
      type: 'k8s-objects',
      properties: { objects: [secret('own', { key: 'word' })] },
    };
    const components = [{ ...own, ...output('output.data.key + 1') }];
    await expect(oam.up({ components, ...steps(applying('own')) })).rejects.toMatchObject(refusal);

    const misused = steps(
      reading('output.value.data.password'),
      step('ask', 'suspend', {}),
      step('pause', 'suspend', {}, takes('password', 'duration')),
    );
    await oam.up(misused, { allowEmpty: true });
    await expect(oam.up(misused, { allowEmpty: true, resume: true })).rejects.toMatchObject(refusal);
  });

  test('waits for another app to be running', async () => {
    const oam = await TestApplication.create();
    const { namespace } = oam.app;
    const other = await TestApplication.create({ name: 'other', namespace });
    const running = oam.up(
      steps(step('wait', 'depends-on-app', { name: 'other', namespace }), exporting('after')),
    );
    await eventually(() => expect(JSON.stringify(oam.app.progress)).toContain('Waiting for app'));
    expect(await oam.names()).toEqual([]);
    await other.up({ components: [settings('theirs')] });
    await running;
    expect(await oam.names()).toEqual(['after', 'theirs']);
  });

  test('is refused before any write, with all that is wrong in it', async () => {
    const oam = await TestApplication.create();
    const spec = {
      policies: [policy('garbage-collect', { rules: [{ selector: {}, strategy: 'nevr' }] })],
      ...steps(
        exporting('fine', undefined, { dependsOn: ['tell'] }),
        step('tell', 'notification', {}),
        step('pause', 'suspend', { duration: 'soon' }, { if: 'status.fine ==', dependsOn: ['nowhere'] }),
        step('far', 'export2config', { configName: 'far', cluster: 'mars' }),
      ),
    };
    const { problems } = await oam.up(spec).catch((error) => error);
    const messages = problems.filter(({ severity }) => severity === 'error').map(({ message }) => message);
    const words = [
      'selects nothing',
      '"nevr"',
      'A notification needs',
      '"soon"',
      'status.fine ==',
      '"mars"',
      '"nowhere"',
    ];
    expect(messages).toEqual([...words, 'wait for each other'].map((word) => expect.stringContaining(word)));
    expect((await oam.app.ledger()).exists).toBe(false);
  });

  test.each([
    ['status.frist.succeeded', 'Did you mean "first"?'],
    ['true && status["first"].succeded', 'Did you mean "succeeded"?'],
    ['status.smoke-test.failed', 'Write status["smoke-test"].'],
    ['first.failed', 'Write status["first"].'],
    ['staus.first.failed', 'Did you mean "status"?'],
    ['"\\(inputs.state)" == "on"', 'Add it.'],
  ])('is refused before any write for the condition %s', async (condition, next) => {
    const oam = await TestApplication.create();
    const last = exporting('last', undefined, { if: condition });
    const spec = steps(exporting('first'), exporting('smoke-test'), last);
    await expect(oam.up(spec)).rejects.toMatchObject({ code: 'oam/expression', next });
    expect((await oam.app.ledger()).exists).toBe(false);
  });
});

describe.skipIf(noCluster())('suspend', () => {
  const canary = {
    components: [settings('web', { share: 'all' })],
    policies: [policy('override', { components: [settings('web', { share: 'some' })] }, 'canary')],
    ...steps(
      step('canary', 'deploy', { policies: ['canary'] }),
      step('check', 'suspend', { message: 'Look at the canary.' }),
      step('rest', 'deploy', {}),
    ),
  };

  test('ends the run, and each resume goes on to the next one with the outputs so far', async () => {
    const oam = await TestApplication.create();
    await oam.up({ components: [settings('old')] });
    const spec = {
      components: [settings('first')],
      ...steps(
        applying('first', uidOf('uid')),
        step('one', 'suspend', { message: 'Check it.' }),
        exporting('second', {}, takes('uid', 'data.uid')),
        step('two', 'deploy', { auto: false }),
      ),
    };
    expect(await oam.up(spec)).toMatchObject({ status: 'suspended', note: 'step "one": Check it' });
    expect(await oam.up(spec, { resume: true })).toMatchObject({ status: 'suspended', note: 'step "two"' });
    expect(await oam.names()).toEqual(['first', 'old', 'second']);
    expect(await oam.up(spec, { resume: true })).toMatchObject({ status: 'applied', revision: 2 });
    const { uid } = (await oam.app.live(configMap('first'))).metadata;
    expect(await oam.data()).toEqual({ first: { key: 'value' }, second: { uid } });
  });

  test('asks if it can, and a no leaves the run suspended', async () => {
    const oam = await TestApplication.create();
    expect((await oam.up(canary, { ask: async () => false })).status).toBe('suspended');
    expect(await oam.data()).toEqual({ web: { share: 'some' } });
    expect((await oam.up(canary, { ask: async () => true })).status).toBe('applied');
    expect(await oam.data()).toEqual({ web: { share: 'all' } });
  });

  test('repairing drift neither asks again nor goes back through the canary', async () => {
    const oam = await TestApplication.create();
    await oam.up(canary, { ask: async () => true });
    await oam.app.edit(configMap('web'), { data: { share: 'none' } });
    oam.app.progress.length = 0;
    expect(await oam.up(canary)).toMatchObject({ status: 'applied', revision: 1 });
    expect([oam.writes, await oam.data()]).toEqual([['web'], { web: { share: 'all' } }]);
  });

  test('a timeout withdraws the question, and a duration needs no answer', async () => {
    const oam = await TestApplication.create();
    const ask = (_question, signal) =>
      new Promise((answer) => signal.addEventListener('abort', () => answer(false)));
    const spec = steps(
      step('pause', 'suspend', { duration: '50ms' }),
      step('check', 'suspend', {}, { timeout: '200ms' }),
      exporting('unanswered', undefined, { if: 'status.pause.succeeded && status.check.timeout' }),
    );
    await expect(oam.up(spec, { ask })).rejects.toMatchObject({ code: 'up/timeout' });
    expect(await oam.names()).toEqual(['unanswered']);
  });
});
