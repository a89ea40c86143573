import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Header, type HeaderData } from 'tar/header';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { eventually } from '../../support/cluster.js';
import { tempFolder, writeFiles } from '../../support/files.js';
import { missing } from '../../support/programs.js';
import { serveCli } from '../../support/serve.js';
import { startRegistry } from './registry.js';
import { EXAMPLE_EDGES, exampleFiles, graph, packEnv, packOf, SAMPLES, USES, widget } from './support.js';

function archiveOf(files: Record<string, string | Buffer>, header: HeaderData = {}) {
  const blocks = Object.entries(files).flatMap(([path, text]) => {
    const content = Buffer.from(text);
    const head = Buffer.alloc(512);
    new Header({ path, size: content.length, type: 'File', mode: 0o644, ...header }).encode(head);
    return [head, content, Buffer.alloc(-content.length & 511)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

describe.skipIf(missing('opa', 'oras', 'cosign', 'docker-registry'))('a pack in a registry', () => {
  let registry: Awaited<ReturnType<typeof startRegistry>>;
  beforeAll(async () => {
    registry = await startRegistry();
  });
  afterAll(() => registry.stop());
  afterEach(() => expect(registry.outsideCalls).toEqual([]));

  function pull(reference: string, flags = ['--rules-key', registry.publicKey], options = {}) {
    const args = ['-f', SAMPLES, '--rules', `oci://${registry.host}/${reference}`, ...flags];
    return graph(args, { ...options, env: { ...registry.env, ...options.env } });
  }

  /** The example, with bytes that no other test's pack shares. */
  function variant(mark: string) {
    const files = exampleFiles();
    return { ...files, 'queues.rego': `${files['queues.rego']}# ${mark}\n` };
  }

  async function publish(name: string, files, names?: string[]) {
    const digest = await registry.push(`${name}:1`, files, names);
    await registry.sign(`${name}@${digest}`);
    return digest;
  }

  function expectRefusal(result, code: string) {
    expect(result).toMatchObject({ code: 2, json: { error: { code } } });
  }

  test('loads when it is signed, by tag or by digest', async () => {
    const digest = await publish('team/signed', exampleFiles());
    expect(await pull('team/signed:1')).toMatchObject({ code: 0, stderr: '', edges: EXAMPLE_EDGES });
    const byVariable = await pull(`team/signed@${digest}`, [], {
      env: { KEELSON_RULES_KEY: registry.publicKey },
    });
    expect(byVariable.edges).toEqual(EXAMPLE_EDGES);
  });

  test("loads with a signature in cosign 2's format", async () => {
    const digest = await registry.push('legacy:1', variant('legacy'));
    await registry.sign(`legacy@${digest}`, 'publisher', '--new-bundle-format=false');
    expect((await pull('legacy:1')).edges).toEqual(EXAMPLE_EDGES);
  });

  test('loads when it was pushed as a folder or as an archive', async () => {
    const inFolder = Object.entries(exampleFiles()).map(([name, text]) => [`workers/${name}`, text]);
    await publish('folder', Object.fromEntries(inFolder), ['workers']);
    await publish('archive', { 'pack.tgz': archiveOf(exampleFiles()) });
    expect((await pull('folder:1')).edges).toEqual(EXAMPLE_EDGES);
    expect((await pull('archive:1')).edges).toEqual(EXAMPLE_EDGES);
  });

  test('needs the flag when it is unsigned, and a key outranks the flag', async () => {
    await registry.push('unsigned:1', variant('unsigned'));
    expectRefusal(await pull('unsigned:1', []), 'pack/no-key');
    expectRefusal(await pull('unsigned:1'), 'pack/signature');
    expectRefusal(
      await pull('unsigned:1', ['--rules-key', registry.publicKey, '--allow-unsigned-rules']),
      'pack/signature',
    );
    expect(registry.log()).not.toContain('GET /v2/unsigned/blobs');
    expect((await pull('unsigned:1', ['--allow-unsigned-rules'])).edges).toEqual(EXAMPLE_EDGES);
    await eventually(() => expect(registry.log()).toContain('GET /v2/unsigned/blobs'));
  });

  test('is refused when someone else signed it', async () => {
    const digest = await registry.push('foreign:1', variant('foreign'));
    await registry.sign(`foreign@${digest}`, 'stranger');
    expectRefusal(await pull('foreign:1'), 'pack/signature');
  });

  test('is refused when its tag was moved after signing', async () => {
    await publish('moved', variant('before'));
    await registry.push('moved:1', variant('after'));
    expectRefusal(await pull('moved:1'), 'pack/signature');
  });

  test('is refused when a file was altered in the registry', async () => {
    const digest = await publish('altered', variant('altered'));
    const { layers } = JSON.parse(readFileSync(registry.fileOf(digest), 'utf8'));
    const file = registry.fileOf(layers[1].digest);
    writeFileSync(file, readFileSync(file, 'utf8').replace('CONSUMES', 'DESTROYS'));
    expectRefusal(await pull('altered:1'), 'pack/digest');
    expectRefusal(await pull('altered:1', ['--allow-unsigned-rules']), 'pack/digest');
  });

  test('is refused when its manifest was altered in the registry', async () => {
    const digest = await publish('rewritten', variant('rewritten'));
    const file = registry.fileOf(digest);
    writeFileSync(file, readFileSync(file, 'utf8').replace('queues.rego', 'queuez.rego'));
    expectRefusal(await pull(`rewritten@${digest}`), 'pack/digest');
    expectRefusal(await pull('rewritten:1'), 'pack/digest');
  });

  test('is refused when an archive has a path that leaves its folder, and nothing is written', async () => {
    const root = tempFolder({ 'work/.keep': '' });
    const options = { cwd: join(root, 'work'), env: { TMPDIR: join(root, 'work') } };
    const archives = [
      archiveOf({ ...exampleFiles(), '../escaped': 'x' }),
      archiveOf({ ...exampleFiles(), [join(root, 'escaped')]: 'x' }),
      archiveOf({ 'metadata.yaml': '' }, { type: 'SymbolicLink', linkpath: '../escaped' }),
    ];
    for (const [index, archive] of archives.entries()) {
      await publish(`escape${index}`, { 'pack.tgz': archive });
      expectRefusal(await pull(`escape${index}:1`, undefined, options), 'pack/refused');
    }
    expect(readdirSync(root, { recursive: true })).toEqual(['work', 'work/.keep']);
  });

  test('is refused when it unpacks to more than the limit, or is no pack', async () => {
    await registry.push('huge:1', { 'pack.tgz': archiveOf({ zeros: Buffer.alloc(33 * 1024 * 1024) }) });
    await registry.push('other:1', { 'notes.txt': 'hello' });
    expectRefusal(await pull('huge:1', ['--allow-unsigned-rules']), 'pack/archive');
    expectRefusal(await pull('other:1', ['--allow-unsigned-rules']), 'pack/metadata');
  });

  test('says what is wrong with an address or a key', async () => {
    expectRefusal(await pull('untagged'), 'pack/address');
    expect(await pull('absent:1')).toMatchObject({ code: 1, json: { error: { code: 'pack/pull' } } });
    await registry.push('present:1', exampleFiles());
    expectRefusal(await pull('present:1', ['--rules-key', 'no.pub']), 'file/unreadable');
  });

  test('is pulled once by a server whose files change', async () => {
    await publish('served', packOf({ uses: USES }));
    const cwd = tempFolder({
      'keelson.yaml': `sources: [app.yaml]\nrules: ["oci://${registry.host}/served:1"]`,
      'app.yaml': widget('a', { uses: 'old' }),
    });
    const server = await serveCli(['--rules-key', registry.publicKey], {
      cwd,
      env: { ...packEnv(), ...registry.env },
    });
    await registry.push('served:1', { 'notes.txt': 'unsigned, and no pack' });
    writeFiles(cwd, { 'app.yaml': widget('a', { uses: 'new' }) });
    await eventually(async () => {
      expect((await server.get('resources/default/Widget/a/outgoing')).text).toContain('ConfigMap/new');
    });
  });
});
