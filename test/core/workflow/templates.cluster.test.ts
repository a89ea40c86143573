import { describe, expect, test } from 'vitest';
import { eventually, noCluster } from '../../support/cluster.js';
import { actionsOf, configMap, secret } from '../release/support.js';
import { httpServer } from './servers.js';
import {
  exporting,
  gives,
  policy,
  settings,
  step,
  steps,
  stepType,
  TestApplication,
  takes,
} from './support.js';

const map = (name, rest = '') =>
  `{apiVersion: "v1", kind: "ConfigMap", metadata: {name: ${name}, namespace: context.namespace}, ${rest}}`;

/** An app whose step type `mine` has this template. */
async function withStep(template) {
  const oam = await TestApplication.create();
  oam.definitions = [stepType('mine', template)];
  return oam;
}

const mine = (properties, more) => step('it', 'mine', properties, more);

describe.skipIf(noCluster())("a user's step", () => {
  test('applies what it has read, which the ledger lists and down removes', async () => {
    const oam = await withStep(`
      import "vela/kube"
      parameter: from: string
      fixed: kube.#Apply & {$params: value: ${map('"fixed"')}}
      found: kube.#Read & {$params: value: ${map('parameter.from')}}
      copy: kube.#Apply & {$params: value: ${map('"copy"', 'data: found.$returns.value.data')}}`);
    await oam.app.plant(configMap('origin', { colour: 'teal' }));
    const spec = steps(mine({ from: 'origin' }));
    const plan = await oam.diff(spec);
    expect([actionsOf(plan), plan.partial]).toEqual([{ 'ConfigMap/fixed': 'create' }, true]);
    await oam.up(spec);
    expect((await oam.data()).copy).toEqual({ colour: 'teal' });
    expect(await oam.app.listed()).toEqual(['copy', 'fixed']);
    await oam.app.down();
    expect(await oam.names()).toEqual(['origin']);
  });

  test('finds operations in hidden fields, lists and loops, in the order of @step', async () => {
    const oam = await withStep(`
      import "vela/op"
      last: op.#Apply & {value: ${map('"last"')}}
      _found: op.#List & {resource: {apiVersion: "v1", kind: "Secret"}, filter: {
        namespace: context.namespace, matchingLabels: copy: "yes"}} @step(1)
      copies: [for item in _found.list.items {op.#Apply & {value: ${map('item.metadata.name')}}}] @step(2)
      _absent: op.#Read & {value: ${map('"absent"')}} @step(3)
      if _absent.err != _|_ {
        say: op.#Log & {data: _absent.err}
      }
      alias: last`);
    const labelled = (name) => ({ ...secret(name, {}), metadata: { name, labels: { copy: 'yes' } } });
    await oam.app.plant(labelled('a'), labelled('b'));
    await oam.up(steps(mine()));
    expect(oam.writes).toEqual(['a', 'b', 'last']);
    expect(oam.notes).toContain('ConfigMap "absent" not found');
  });

  test('reads the live form of what it applies, also where the server has changed a value', async () => {
    const oam = await withStep(`
      import "vela/op"
      quota: op.#Apply & {value: {
        apiVersion: "v1", kind: "ResourceQuota"
        metadata: {name: "cap", namespace: context.namespace}
        spec: hard: cpu: "0.5"
      }}`);
    await oam.up(
      steps(
        mine({}, gives('uid', 'quota.value.metadata.uid')),
        exporting('seen', {}, takes('uid', 'data.uid')),
      ),
    );
    expect((await oam.data()).seen.uid).toMatch(/^[\da-f-]{36}$/);
  });

  test('applies a component with changed properties, and deploys with policies of its own', async () => {
    const oam = await withStep(`
      import "vela/op"
      load: op.#Load
      first: op.#ApplyComponent & {value: load.value.a & {properties: objects: [{data: extra: "yes"}]}}
      rest: op.#Deploy & {policies: ["only-b"], inlinePolicies: [{type: "override", properties: components: [{
        name: "b", traits: [{type: "json-merge-patch", properties: data: key: "inline"}]}]}]}
      uid: op.#DoVar & {method: "Put", path: "uid", value: first.output.metadata.uid}
      again: op.#DoVar & {path: "uid"}
      check: op.#ConditionalWait & {continue: again.value == first.output.metadata.uid}`);
    const spec = {
      components: [settings('a'), settings('b')],
      policies: [policy('override', { selector: ['b'] }, 'only-b')],
      ...steps(mine()),
    };
    expect(actionsOf(await oam.diff(spec))).toEqual({ 'ConfigMap/a': 'create', 'ConfigMap/b': 'create' });
    await oam.up(spec);
    expect(await oam.data()).toEqual({ a: { key: 'value', extra: 'yes' }, b: { key: 'inline' } });
  });

  test('while it waits, repeats only the requests that the wait depends on', async () => {
    const server = await httpServer(() => [200, String(server.requests.length)]);
    const oam = await withStep(`
      import "vela/op"
      own: op.#Apply & {value: ${map('"own"')}}
      start: op.#HTTPPost & {url: "${server.url}/start"}
      poll: op.#HTTPPost & {url: "${server.url}/poll"}
      wait: op.#ConditionalWait & {continue: poll.response.body == "4", message: "Not done."}`);
    await oam.up(steps(mine()));
    expect(server.requests.map(({ url }) => url)).toEqual(['/start', '/poll', '/poll', '/poll']);
    expect(oam.writes).toEqual(['own']);
    expect(oam.notes.filter((note) => note === 'Not done.')).toHaveLength(1);
  });

  test('waits for a field that is not there yet, up to its timeout', async () => {
    const oam = await withStep(`
      import "vela/op"
      gate: op.#Apply & {value: ${map('"gate"')}}
      wait: op.#ConditionalWait & {continue: gate.value.data.open == "yes"}`);
    await expect(oam.up(steps(mine()), { timeoutMs: 0 })).rejects.toMatchObject({ code: 'up/timeout' });
    const run = oam.up(steps(mine(), exporting('after')));
    await eventually(() => oam.app.edit(configMap('gate'), { data: { open: 'yes' } }));
    await run;
    expect(await oam.names()).toEqual(['after', 'gate']);
  });

  test('suspends, and on resume does not send again what it has sent', async () => {
    const server = await httpServer();
    const oam = await withStep(`
      import ("vela/builtin", "vela/http")
      ask: http.#HTTPPost & {$params: url: "${server.url}"}
      hold: builtin.#Suspend & {$params: message: "See the chat."}`);
    const spec = steps(mine(), exporting('after'));
    expect(await oam.up(spec)).toMatchObject({ status: 'suspended', note: 'step "it": See the chat' });
    await oam.up(spec, { resume: true });
    expect([await oam.names(), server.requests.length]).toEqual([['after'], 1]);
  });

  test.each([
    ['#Fail', 'workflow/failed'],
    ['#Break', 'workflow/stopped'],
  ])('ends the run with %s, which prunes nothing and shows no Secret', async (operation, code) => {
    const oam = await withStep(`
      import ("encoding/base64", "vela/op")
      parameter: stop: bool
      read: op.#Read & {value: {apiVersion: "v1", kind: "Secret", metadata: {name: "key", namespace: context.namespace}}}
      text: op.#ConvertString & {bt: base64.Decode(null, read.value.data.key)}
      if parameter.stop {
        end: op.${operation} & {message: "Bad key \\(text.str)."}
      }`);
    await oam.app.plant(secret('key', { key: 'open-sesame' }));
    await oam.up(steps(mine({ stop: false }), exporting('later')));
    const error = await oam.up(steps(mine({ stop: true }), exporting('later'))).catch((thrown) => thrown);
    expect(error).toMatchObject({ code, message: expect.stringContaining('Bad key') });
    expect(error.message).not.toContain('sesame');
    expect(await oam.names()).toEqual(['later']);
  });

  test('deletes an object of the app and applies it anew', async () => {
    const oam = await withStep(`
      import "vela/op"
      old: op.#Delete & {value: ${map('"again"')}}
      new: op.#Apply & {value: ${map('"again"')}}`);
    const uidAfterUp = async () => {
      await oam.up(steps(mine()));
      return (await oam.app.live(configMap('again'))).metadata.uid;
    };
    expect(await uidAfterUp()).not.toBe(await uidAfterUp());
    expect(await oam.app.listed()).toEqual(['again']);
  });
});
