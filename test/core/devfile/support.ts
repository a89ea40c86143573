import { readFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import { join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { parseDocument } from '../../../src/core/devfile/flatten/documents.js';
import { describeOrigin } from '../../../src/core/objects/origin.js';
import { writeYaml } from '../../../src/core/objects/yaml/write.js';

/** A folder with the public registry stacks (`registry/`) and the official schemas (`schemas/`). */
export const CORPUS = process.env.KEELSON_DEVFILE_CORPUS ? resolve(process.env.KEELSON_DEVFILE_CORPUS) : '';

/** For `describe.skipIf(noCorpus())`. */
export function noCorpus() {
  if (!CORPUS)
    process.stderr.write(
      'Skipping a suite: set KEELSON_DEVFILE_CORPUS, as docs/contributing.md describes.\n',
    );
  return !CORPUS;
}

export function corpusJson(...path: string[]) {
  return JSON.parse(readFileSync(join(CORPUS, ...path), 'utf8'));
}

export function registryStacks(): string[] {
  return corpusJson('registry/index.json').map(({ path }) => join(CORPUS, 'registry', path));
}

export function devfileText(content: object, schemaVersion = '2.3.0') {
  return writeYaml({ schemaVersion, ...content });
}

export function documentFrom(content: object | string, name = 'devfile.yaml') {
  const text = typeof content === 'string' ? content : writeYaml(content);
  return parseDocument({ text, name, location: { kind: 'stdin' } });
}

export const container = (name: string, fields = {}, rest = {}) => ({
  name,
  container: { image: 'alpine:3', ...fields },
  ...rest,
});
export const exec = (id: string, component: string, fields = {}) => ({
  id,
  exec: { component, commandLine: 'make', ...fields },
});
export const apply = (id: string, component: string, fields = {}) => ({
  id,
  apply: { component, ...fields },
});
export const composite = (id: string, commands: string[], fields = {}) => ({
  id,
  composite: { commands, ...fields },
});

export function configMap(name: string) {
  return `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n`;
}

/** The problems that `work` throws, or none. */
export async function problemsOf(work: () => unknown) {
  try {
    await work();
    return [];
  } catch (error) {
    if (!error.problems) throw error;
    return error.problems;
  }
}

export function asLines(problems) {
  return problems.map(({ at, message, next }) =>
    `${describeOrigin(at ?? {})}: ${message} ${next ?? ''}`.trim(),
  );
}

/** A web server on loopback for the calling test. A route is a text to answer with, or a handler. */
export async function serve(routes: Record<string, string | RequestListener>) {
  const server = createServer((request, response) => {
    const route = routes[request.url ?? ''];
    if (typeof route === 'function') route(request, response);
    else response.writeHead(route === undefined ? 404 : 200).end(route);
  });
  await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}
