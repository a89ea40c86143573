// A user's program. scripts/check-install.sh compiles and runs it against the installed package.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { ApiObject, App, Chart } from 'keelson';
import { validateDevfile } from 'keelson/devfile';
import { loadGraph } from 'keelson/graph';
import { KubeConfigMap } from 'keelson/k8s';
import { renderApplication } from 'keelson/oam';

async function main(): Promise<void> {
  const app = new App({ outdir: 'out' });
  const chart = new Chart(app, 'shop');
  const settings = new KubeConfigMap(chart, 'settings', { data: { mode: 'live' } });
  assert.ok(settings instanceof ApiObject);
  app.synth();

  const graph = await loadGraph({ files: ['out'] });
  assert.ok(graph.list().resources.some(({ id }) => id === `default/ConfigMap/${settings.name}`));

  writeFileSync('vela.yaml', 'name: shop\nservices: {web: {image: nginx}}\n');
  const { objects } = await renderApplication('vela.yaml');
  assert.equal(objects[0].kind, 'Deployment');

  writeFileSync('devfile.yaml', 'schemaVersion: 2.2.0\ncomponents: [{name: web, container: {}}]\n');
  const [problem] = await validateDevfile('devfile.yaml');
  assert.match(problem.message, /image/);
}

/** Compiles only if the declarations are real types. */
export function misuse(chart: Chart): void {
  // @ts-expect-error The values of a ConfigMap are strings.
  new KubeConfigMap(chart, 'wrong', { data: { port: 80 } });
  // @ts-expect-error `files` is a list.
  loadGraph({ files: 'out' });
}

main();
