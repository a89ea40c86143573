import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { keelson, startKeelson } from '../../support/cli.js';
import { eventually } from '../../support/cluster.js';
import { tempFolder, writeFiles } from '../../support/files.js';
import { missing } from '../../support/programs.js';
import { serveCli } from '../../support/serve.js';
import { KEELSON, Tmux } from '../../support/tmux.js';
import {
  describeEdges,
  EXAMPLE,
  EXAMPLE_EDGES,
  exampleFiles,
  graph,
  packEnv,
  packOf,
  SAMPLES,
  tool,
  USES,
  widget,
} from './support.js';

const RUNAWAY = `derive contains edge("NEVER", "ConfigMap", "none") if {
  input.spec.spin
  some a in numbers.range(1, 3000); some b in numbers.range(1, 3000); some c in numbers.range(1, 3000)
  a + b + c == 0
}`;

function graphOf(pack: Record<string, string | Buffer>, stdin: string) {
  return graph(['-f', '-', '--rules', '.'], { cwd: tempFolder(pack), stdin });
}

describe.skipIf(missing('opa'))('a pack in a folder', () => {
  test('the example gives its edges', async () => {
    expect(await graph(['-f', SAMPLES, '--rules', EXAMPLE])).toMatchObject({
      code: 0,
      stderr: '',
      edges: EXAMPLE_EDGES,
    });
  });

  test.each(['[rules/pack, rules/own.yaml]', '[rules]', '[rules/pack/metadata.yaml, rules/own.yaml]'])(
    'works from keelson.yaml, beside YAML rules: %s',
    async (rules) => {
      const cwd = tempFolder({
        'keelson.yaml': `sources: [app.yaml]\nnamespace: shop\nrules: ${rules}`,
        'app.yaml': widget('a', { uses: 'settings', login: 'db' }),
        'rules/own.yaml': `version: 1
kinds: [{ kind: Widget.example.com, references: [{ type: LOGS_IN, kind: Secret, name: .spec.login }] }]`,
      });
      writeFiles(join(cwd, 'rules/pack'), packOf({ uses: USES }));
      expect((await graph([], { cwd })).edges).toEqual([
        'shop/Widget/a USES shop/ConfigMap/settings',
        'shop/Widget/a LOGS_IN shop/Secret/db',
      ]);
    },
  );

  test('impact and unused follow its edges', async () => {
    const args = ['-f', SAMPLES, '--rules', EXAMPLE, '--json'];
    const options = { env: packEnv() };
    const impact = await keelson(['graph', 'impact', 'queue/orders', ...args], options);
    expect(impact.stdout).toContain('default/Worker/mailer');
    expect((await keelson(['graph', 'unused', '-f', SAMPLES])).stdout).toContain('templates');
    expect(await keelson(['graph', 'unused', ...args], options)).toMatchObject({
      code: 0,
      stdout: expect.not.stringContaining('templates'),
    });
  });

  test('check warns of a missing object, but not of a made-up kind or an external object', async () => {
    const cwd = tempFolder(
      packOf({ uses: USES, repo: 'derive contains edge("FROM", "GitRepo", "https://git.test/a.git")' }),
    );
    const stdin = widget('a', { uses: 'gone' }) + widget('b', { uses: 'theirs' });
    const args = ['graph', 'check', '-f', '-', '--rules', '.', '--external', 'configmap/theirs', '--json'];
    const { code, json } = await keelson(args, { cwd, stdin, env: packEnv() });
    expect(code).toBe(0);
    expect(json.findings).toMatchObject([
      { severity: 'warning', code: 'pack/missing-object', target: 'default/ConfigMap/gone', at: { line: 2 } },
    ]);
  });

  test.each([
    [{ group: 'example.com', kind: 'Widget' }, ['widget']],
    [{ group: 'example.com', kind: '' }, ['gadget', 'widget']],
    [{ group: '', kind: 'Service' }, ['core']],
    [{}, ['core', 'foreign', 'gadget', 'other', 'widget']],
  ])('routes by %j', async (match, names) => {
    const objects = [
      ['example.com/v2', 'Widget', 'widget'],
      ['example.com/v1', 'Gadget', 'gadget'],
      ['other.io/v1', 'Widget', 'other'],
      ['v1', 'Service', 'core'],
      ['other.io/v1', 'Service', 'foreign'],
    ].map(([apiVersion, kind, name]) => JSON.stringify({ apiVersion, kind, metadata: { name } }));
    const pack = packOf({ seen: 'derive := edge("SEEN", "Mark", input.metadata.name)' }, match);
    const { json } = await graphOf(pack, objects.join('\n---\n'));
    expect(json.edges.map(({ to }) => to.split('/').at(-1)).sort()).toEqual(names);
  });

  test('an end with no namespace is the object itself, where files do not tell its scope', async () => {
    const rule = `derive contains {"type": "IN", "from": {"kind": "Widget", "name": "a"}, "to": {"kind": "Namespace", "name": "x"}}`;
    expect((await graphOf(packOf({ rule }), widget('a'))).edges).toEqual([
      'default/Widget/a IN /Namespace/x',
    ]);
  });

  test('a cluster-scoped object has an empty namespace, rather than none', async () => {
    const pack = packOf({ seen: 'derive := edge("ON", "Node", "one")' }, {});
    const { edges } = await graphOf(pack, '{apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}}');
    expect(edges).toEqual(['/PersistentVolume/disk ON /Node/one']);
  });

  test('check does not miss an object whose kind only the pack knows to be cluster-scoped', async () => {
    const rule =
      'derive := {"type": "USES", "from": end("Widget", "a"), "to": {"kind": "Widget", "name": "b"}}';
    const options = { cwd: tempFolder(packOf({ rule })), stdin: widget('a') + widget('b'), env: packEnv() };
    const { json } = await keelson(['graph', 'check', '-f', '-', '--rules', '.', '--json'], options);
    expect(json.findings).toEqual([]);
  });

  test("a rule never sees a Secret's values", async () => {
    const pack = packOf({ leak: 'derive contains edge("SAW", "Value", input.stringData.password)' }, {});
    const secret = '{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: hunter2}}';
    expect((await graphOf(pack, secret)).edges).toEqual(['default/Secret/db SAW default/Value/***']);
  });

  test('files saved as UTF-16, or with a BOM and CRLF, give the same edges', async () => {
    const files = Object.entries(exampleFiles()).map(([name, text], index) => {
      return [name, Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, index === 1 ? 'utf16le' : 'utf8')];
    });
    const { edges } = await graph(['-f', SAMPLES, '--rules', tempFolder(Object.fromEntries(files))]);
    expect(edges).toEqual(EXAMPLE_EDGES);
  });
});

describe.skipIf(missing('opa'))('a rule that fails', () => {
  test('by running away costs only its edges for that object', async () => {
    const stdin = widget('a', { uses: 'x', spin: true }) + widget('b', { uses: 'y' });
    const pack = packOf({ slow: `${RUNAWAY}\nderive contains edge("ALSO", "ConfigMap", "z")`, uses: USES });
    const { code, edges, stderr } = await graphOf(pack, stdin);
    expect(code).toBe(0);
    expect(edges).toEqual([
      'default/Widget/a USES default/ConfigMap/x',
      'default/Widget/b USES default/ConfigMap/y',
      'default/Widget/b ALSO default/ConfigMap/z',
    ]);
    expect(stderr).toContain('Rule test/slow failed on default/Widget/a: it ran for more than 100 ms.');
  });

  test('on thousands of objects is given up on, with one warning', async () => {
    const stdin = Array.from({ length: 2000 }, (_, index) => widget(`w${index}`, { spin: true })).join('');
    const { code, stderr } = await graphOf(packOf({ slow: RUNAWAY }), stdin);
    expect(code).toBe(0);
    expect(stderr.match(/failed on .*/g)).toEqual([expect.stringContaining('and 1999 more')]);
  });

  test('by asking for the network reaches nothing', async () => {
    let requests = 0;
    const server = createServer((_, response) => response.end(String(++requests))).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const url = `http://127.0.0.1:${server.address().port}`;
    const rule = `derive contains edge("GOT", "Reply", http.send({"method": "GET", "url": "${url}"}).raw_body)`;
    const { code, edges, stderr } = await graphOf(packOf({ rule }), widget('a'));
    expect({ code, edges, requests }).toEqual({ code: 0, edges: [], requests: 0 });
    expect(stderr).toContain('it calls http.send, which rules cannot use here');
  });

  test('says why', async () => {
    const pack = packOf({
      conflict: 'derive := edge("A", "B", "c")\nderive := edge("A", "B", input.metadata.name)',
      number: 'derive := 7',
      unnamed: 'derive contains edge("A", "B", "")\nderive contains edge("A", "B", "good")',
      endless: 'derive contains {"type": "A"}',
      slash: 'derive contains edge("A", "B/C", "d")',
    });
    const { code, edges, stderr } = await graphOf(pack, widget('a'));
    expect({ code, edges }).toEqual({ code: 0, edges: [] });
    expect(stderr).toMatch(/conflict\.rego:\d.*var assignment conflict/);
    expect(stderr).toContain('it gave a number in place of an edge');
    expect(stderr).toContain('"to.name" is ""');
    expect(stderr).toContain('"from" is not {kind, name, namespace}');
    expect(stderr).toContain('"to.kind" is "B/C"');
  });

  test.skipIf(process.platform === 'win32')('is not one that was only kept waiting', async () => {
    const rule = 'derive contains edge("USES", "ConfigMap", "x") if count(numbers.range(1, 20000)) > 0';
    const stdin = Array.from({ length: 100 }, (_, index) => widget(`w${index}`)).join('');
    const options = { cwd: tempFolder(packOf({ rule })), stdin, env: packEnv() };
    const { child, finished } = startKeelson(['graph', '--json', '-f', '-', '--rules', '.'], options);
    // The process is stopped for longer than the limit, over and over, as on an overloaded machine.
    let tick = 0;
    const timer = setInterval(() => child.kill(tick++ % 4 === 0 ? 'SIGCONT' : 'SIGSTOP'), 50);
    const { json, stderr } = await finished.finally(() => clearInterval(timer));
    expect(stderr).toBe('');
    expect(json.edges).toHaveLength(100);
  });
});

describe.skipIf(missing('opa'))('a pack that cannot load', () => {
  test('has every fault of its metadata reported, with lines', async () => {
    const metadata = `name: x
rego_api: v2
kubeatlas: ">= 1"
maintainers: [us]
modules:
  - { name: a, file: ../a.rego, entrypoint: data.a.derive }
  - { name: b, file: b.rego, entrypoint: derive, match: { knd: Widget } }`;
    const { code, stderr } = await keelson(['graph', '-f', SAMPLES, '--rules', '.'], {
      cwd: tempFolder({ 'metadata.yaml': metadata }),
    });
    expect(code).toBe(2);
    expect(stderr).toMatch(/metadata.yaml:2:.*"v2"/);
    expect(stderr).toMatch(/metadata.yaml:6:.*not a path inside the pack/);
    expect(stderr).toMatch(/metadata.yaml:7:.*not the path of a rule/);
    expect(stderr).toMatch(/metadata.yaml:7:.*"knd"/);
    expect(stderr).toContain('"version" is missing');
    expect(stderr).not.toContain('maintainers');
  });

  test('has every fault of its rules reported, with lines', async () => {
    const cwd = tempFolder(
      packOf({ typo: '\nderive contains edeg("A")', other: 'result := 1', absent: USES }),
    );
    rmSync(join(cwd, 'absent.rego'));
    const { code, stderr } = await keelson(['graph', '-f', SAMPLES, '--rules', '.'], { cwd, env: packEnv() });
    expect(code).toBe(2);
    expect(stderr).toMatch(/typo\.rego:3.*undefined function edeg/);
    expect(stderr).toMatch(/other\.rego.*entrypoint "other\/derive" does not refer to a rule/);
    expect(stderr).toMatch(/metadata\.yaml:\d+.*The pack has no file absent.rego/);
  });

  test('is not named by one of its rules', async () => {
    const { code, json } = await graph(['-f', SAMPLES, '--rules', join(EXAMPLE, 'queues.rego')]);
    expect({ code, error: json.error }).toMatchObject({ code: 2, error: { code: 'pack/rego-file' } });
  });

  test('is not one written for a later KubeAtlas, which gets a warning', async () => {
    const pack = packOf({ uses: USES });
    pack['metadata.yaml'] = pack['metadata.yaml'].replace('>= 1.2.0, < 2.0.0', '>= 2.0.0');
    const { edges, stderr } = await graphOf(pack, widget('a', { uses: 'x' }));
    expect(edges).toHaveLength(1);
    expect(stderr).toContain('asks for KubeAtlas ">= 2.0.0"');
  });
});

describe.skipIf(missing('opa'))('without opa', () => {
  const withoutOpa = (cwd: string, env = {}) =>
    graph(['-f', SAMPLES, '--rules', '.'], { cwd, env: { ...env, PATH: '/nowhere' } });

  test('the error says how to get it, once', async () => {
    const { code, stderr } = await keelson(['graph', '-f', SAMPLES, '--rules', EXAMPLE], {
      env: { ...packEnv(), PATH: '/nowhere' },
    });
    expect(code).toBe(2);
    expect(stderr.match(/conda-forge opa/g)).toHaveLength(1);
  });

  test('what was compiled once still runs, until its content changes', async () => {
    const env = packEnv();
    await graph(['-f', SAMPLES, '--rules', EXAMPLE], { env });
    const copy = tempFolder(exampleFiles());
    expect((await withoutOpa(copy, env)).edges).toEqual(EXAMPLE_EDGES);
    writeFiles(copy, { 'queues.rego': exampleFiles()['queues.rego'].replace('CONSUMES', 'READS') });
    expect((await withoutOpa(copy, env)).stdout).toContain('pack/program-missing');
  });

  test('a shipped bundle runs, unless a source has changed since', async () => {
    const cwd = tempFolder(exampleFiles());
    const sources = ['queues.rego', 'depends-on.rego'];
    const revision = sources.map(
      (file) =>
        `${createHash('sha256')
          .update(readFileSync(join(cwd, file)))
          .digest('hex')}  ${file}`,
    );
    const entrypoints = ['queues', 'depends_on'].flatMap((name) => [
      '-e',
      `kubeatlas/rules/workers/${name}/derive`,
    ]);
    await tool('opa', ['build', '-t', 'wasm', '-r', revision.join('\n'), ...entrypoints, ...sources], {
      cwd,
    });
    expect(await withoutOpa(cwd)).toMatchObject({ stderr: '', edges: EXAMPLE_EDGES });

    writeFiles(cwd, { 'queues.rego': exampleFiles()['queues.rego'].replace('CONSUMES', 'READS') });
    const { edges, stderr } = await graph(['-f', SAMPLES, '--rules', cwd]);
    expect(edges).toContain('default/Worker/mailer READS default/Queue/orders');
    expect(stderr).toContain('bundle.tar.gz was not built from this rule as it is now');
  });
});

test.skipIf(missing('opa'))('a damaged or unwritable cache costs only a compilation', async () => {
  const env = packEnv();
  const args = ['-f', SAMPLES, '--rules', EXAMPLE];
  await graph(args, { env });
  const folder = join(env.XDG_CACHE_HOME, 'keelson/packs/v1');
  const cached = readdirSync(folder).map((name) => join(folder, name));
  expect(cached).toHaveLength(2);
  for (const file of cached) writeFileSync(file, 'damaged');
  expect((await graph(args, { env })).edges).toEqual(EXAMPLE_EDGES);
  expect((await graph(args, { env: { XDG_CACHE_HOME: cached[0] } })).edges).toEqual(EXAMPLE_EDGES);
});

test.skipIf(missing('opa'))(
  'a served graph has the edges and warnings of its objects as they change',
  async () => {
    const cwd = tempFolder({ 'app.yaml': widget('a', { uses: 'old' }) + widget('b', { uses: 'x' }) });
    writeFiles(join(cwd, 'pack'), packOf({ uses: USES }));
    const server = await serveCli(['-f', 'app.yaml', '--rules', 'pack'], { cwd, env: packEnv() });
    const edges = async () => describeEdges((await server.get('resources/default/Widget/a')).json.outgoing);
    expect(await edges()).toEqual(['default/Widget/a USES default/ConfigMap/old']);

    writeFiles(cwd, { 'app.yaml': widget('a', { uses: 'new' }) });
    await eventually(async () =>
      expect(await edges()).toEqual(['default/Widget/a USES default/ConfigMap/new']),
    );

    writeFiles(cwd, { 'app.yaml': widget('a', { uses: 7 }) });
    await eventually(async () => expect(await edges()).toEqual([]));
    await eventually(() =>
      expect(server.output.stderr).toContain('Rule test/uses failed on default/Widget/a'),
    );

    writeFiles(join(cwd, 'pack'), {
      'uses.rego': packOf({ uses: USES.replace('USES', 'NEEDS') })['uses.rego'],
    });
    await eventually(() => expect(server.output.stderr).toContain('this graph still has the old ones'));
    server.child.kill('SIGTERM');
    expect((await server.finished).code).toBe(0);
  },
);

test.skipIf(missing('opa', 'tmux'))(
  "the explorer has a pack's edges and findings, also after a save",
  async () => {
    const cwd = tempFolder({ 'app.yaml': widget('a', { uses: 'old' }) });
    writeFiles(join(cwd, 'pack'), packOf({ uses: USES }));
    const tmux = new Tmux({ cwd, env: packEnv() });
    tmux.run(`${KEELSON} graph explore widget/a -f app.yaml --rules pack`);
    await tmux.sees(/ConfigMap\/old.*USES/);
    await tmux.sees('1 warning');
    writeFiles(cwd, { 'app.yaml': widget('a', { uses: 'new' }) });
    await tmux.sees(/ConfigMap\/new.*USES/);
  },
);
