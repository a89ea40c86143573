import { readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { keelson, ROOT, type RunOptions, run } from '../../support/cli.js';
import { tempFolder } from '../../support/files.js';
import { findProgram, program } from '../../support/programs.js';

export const EXAMPLE = join(ROOT, 'examples/packs/workers');
export const SAMPLES = join(EXAMPLE, 'samples');
export const EXAMPLE_EDGES = [
  'default/Worker/mailer CONSUMES billing/Queue/invoices',
  'default/Worker/mailer DEPENDS_ON default/ConfigMap/templates',
  'default/Worker/mailer CONSUMES default/Queue/orders',
];

export function exampleFiles() {
  const names = ['metadata.yaml', 'queues.rego', 'depends-on.rego'];
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(EXAMPLE, name), 'utf8')]));
}

/** The programs on PATH, and an empty cache. */
export function packEnv() {
  const folders = ['opa', 'oras', 'cosign'].flatMap((name) => findProgram(name) ?? []).map(dirname);
  return { PATH: [...folders, process.env.PATH].join(delimiter), XDG_CACHE_HOME: tempFolder() };
}

/** The files of a pack with one module for each rule. `edge(type, kind, name)` starts at the object. */
export function packOf(
  rules: Record<string, string>,
  match: object = { group: 'example.com', kind: 'Widget' },
) {
  const modules = Object.keys(rules).map((name) => {
    return { name, file: `${name}.rego`, entrypoint: `data.${name}.derive`, match };
  });
  const sources = Object.entries(rules).map(([name, rule]) => [
    `${name}.rego`,
    `package ${name}\n${rule}\n${EDGE}`,
  ]);
  const metadata = {
    name: 'test',
    version: '1.0.0',
    rego_api: 'v1',
    kubeatlas: '>= 1.2.0, < 2.0.0',
    modules,
  };
  return { 'metadata.yaml': JSON.stringify(metadata, null, 2), ...Object.fromEntries(sources) };
}

const EDGE = `
end(kind, name) := {"kind": kind, "name": name, "namespace": input.metadata.namespace}
edge(type, kind, name) := {"type": type, "from": end(input.kind, input.metadata.name), "to": end(kind, name)}
`;

export const USES = 'derive contains edge("USES", "ConfigMap", input.spec.uses)';

export function widget(name: string, spec: object = {}) {
  return `---\n${JSON.stringify({ apiVersion: 'example.com/v1', kind: 'Widget', metadata: { name }, spec })}\n`;
}

export function describeEdges(edges: { from: string; type: string; to: string }[]) {
  return edges.map(({ from, type, to }) => `${from} ${type} ${to}`);
}

/** Runs `keelson graph --json`. */
export async function graph(args: string[], options: RunOptions = {}) {
  const result = await keelson(['graph', '--json', ...args], {
    ...options,
    env: { ...packEnv(), ...options.env },
  });
  return { ...result, json: result.json, edges: describeEdges(result.json.edges ?? []) };
}

/** Runs a program that must succeed, and returns what it printed. */
export async function tool(name: string, args: string[], options?: RunOptions) {
  const { code, stdout, stderr } = await run(program(name), args, options);
  if (code !== 0) throw new Error(`${name} ${args.join(' ')}: ${stdout}${stderr}`);
  return stdout;
}
