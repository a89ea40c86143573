import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadGraph } from '../../src/api/graph.js';
import { keelson } from '../support/cli.js';
import { tempFolder } from '../support/files.js';

const APP = `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: main
          envFrom:
            - secretRef:
                name: databse
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {app: web}
---
apiVersion: v1
kind: Secret
metadata: {name: database}
stringData: {password: hunter2}
`;

function graph(...args: string[]) {
  return keelson(['graph', ...args, '-f', 'my app.yaml'], { cwd: tempFolder({ 'my app.yaml': APP }) });
}

test('graph prints a tree', async () => {
  expect((await graph()).stdout).toBe(`default
├─ Service/web
│  └─ Deployment/web ✗ broken SELECTS
│     └─ Secret/databse ✗ missing USES_SECRET
└─ Secret/database
`);
});

test('graph --json reads standard input, and shows no Secret value', async () => {
  const { json, stdout } = await keelson(['graph', '-f', '-', '-n', 'shop', '--json'], { stdin: APP });
  expect(json.edges).toContainEqual({
    from: 'shop/Service/web',
    to: 'shop/Deployment/web',
    type: 'SELECTS',
    field: 'spec.selector',
  });
  expect(stdout).not.toContain('hunter2');
});

test('the name of the output file chooses the format', async () => {
  const file = join(tempFolder(), 'new/app.svg');
  expect(await graph('--root', 'deploy/web', '-o', file)).toMatchObject({ code: 0, stdout: '' });
  expect(readFileSync(file, 'utf8')).toContain('Secret (missing)');
});

test('so it does for check', async () => {
  const file = join(tempFolder(), 'report.SARIF');
  await graph('check', '-o', file);
  expect(JSON.parse(readFileSync(file, 'utf8')).version).toBe('2.1.0');
});

test('the cluster level lists each namespace once', async () => {
  const binding = `apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: b}
subjects: [{kind: ServiceAccount, name: a, namespace: shop}]
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: a, namespace: shop}}
`;
  const { stdout } = await keelson(['graph', '-f', '-', '--level', 'cluster'], { stdin: binding });
  expect(stdout).toBe('(cluster) (1 ClusterRoleBinding)\n└─ 1 reference to shop\nshop (1 ServiceAccount)\n');
});

test.each([
  [['--only-namespace', 'defualt'], 'Did you mean "default"?'],
  [['--kind', 'Deploymnt'], 'Did you mean "Deployment"?'],
  [['-l', 'app=none'], 'No object passes the filters.'],
  [['--context', 'prod'], 'Add --live'],
])('check warns that %j does not do what was meant', async (args, warning) => {
  expect((await graph('check', ...args)).stderr).toContain(warning);
});

test('impact offers more depth only where there is more', async () => {
  const atDepth = async (depth: string) => (await graph('impact', 'secret/databse', '--depth', depth)).stdout;
  expect(await atDepth('1')).toContain('1 object reached within 1 step; --depth goes further.');
  expect(await atDepth('2')).toContain('2 objects reached.');
});

test('check points at the line and fails', async () => {
  expect(await graph('check')).toMatchObject({
    code: 1,
    stdout: `my app.yaml:13:23: error: Deployment "web" refers to Secret "databse", which does not exist.
  Next: Did you mean "database"?
  graph/missing-object

✗ 1 error (3 objects, 3 references).
`,
  });
});

test('check writes SARIF and GitHub annotations', async () => {
  const [result] = (await graph('check', '--format', 'sarif')).json.runs[0].results;
  expect(result.locations[0].physicalLocation).toEqual({
    artifactLocation: { uri: 'my%20app.yaml' },
    region: { startLine: 13, startColumn: 23 },
  });
  const { stdout } = await graph('check', '--format', 'github');
  expect(stdout).toMatch(
    /^::error file=my app.yaml,line=13,col=23,title=graph\/missing-object::Deployment .*\n$/,
  );
});

test('check takes external objects from keelson.yaml', async () => {
  const cwd = tempFolder({ 'app.yaml': APP, 'keelson.yaml': 'sources: app.yaml\nexternal: secret/databse' });
  expect(await keelson(['graph', 'check'], { cwd })).toMatchObject({ code: 0 });
});

test('check refuses an empty input, which a failed pipe gives', async () => {
  const { code, stderr } = await keelson(['graph', 'check', '-f', '-'], { stdin: '' });
  expect(code).toBe(2);
  expect(stderr).toContain('The sources hold no Kubernetes object.');
});

test('the analyses answer', async () => {
  expect((await graph('impact', 'secret/databse')).stdout).toContain(
    '   └─ Service/web SELECTS\n\n2 objects reached.',
  );
  expect((await graph('unused')).stdout).toMatch(/^default\/Secret\/database {2}my app.yaml:21/);
  expect((await graph('orphans', '--json')).json).toEqual({ orphans: [] });
  expect((await graph('cycles')).stdout).toBe('No cycles.\n');
  expect((await graph('access', 'deploy/web')).stdout).toBe(
    'default/ServiceAccount/default holds no role.\n',
  );
});

test.each([[['impact', 'secret/nothing']], [['--level', 'workload']], [['-l', 'a=b=c']], [['-o', 'a.png']]])(
  'graph %j is wrong usage',
  async (args) => {
    expect(await graph(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining('Next:') });
  },
);

test('the library gives what the commands do', async () => {
  const loaded = await loadGraph({ cwd: tempFolder({ 'app.yaml': APP }), files: ['app.yaml'] });
  expect(loaded.list().resources).toHaveLength(3);
  expect(loaded.check()).toMatchObject([{ holder: 'default/Deployment/web', at: { line: 13 } }]);
  expect(loaded.impact('deploy/web')).toMatchObject([{ id: 'default/Service/web', depth: 1 }]);
});
