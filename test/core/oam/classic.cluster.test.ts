import { describe, expect, test } from 'vitest';
import { noCluster, TestCluster } from '../../support/cluster.js';
import { tempFolder } from '../../support/files.js';

/** It leaves the node port to the cluster, where other tests may hold any fixed one. */
const APPFILE = `name: classic
services:
  nginx:
    image: nginx
    env: [{name: PASSWORD, value: placeholder}]
    svc: {type: NodePort, ports: [{port: 80}]}
    storage:
      secret:
        - {name: db, stringData: {password: x}, mountToEnv: {envName: PASSWORD, secretKey: password}}
`;

describe.skipIf(noCluster())('an Appfile', () => {
  test('leaves objects that the API server accepts', async () => {
    const cluster = new TestCluster();
    const namespace = await cluster.freshNamespace();
    const cwd = tempFolder({ 'vela.yaml': APPFILE });
    expect(await cluster.keelson(['up', '--yes', '--no-wait', '-n', namespace], { cwd })).toMatchObject({
      code: 0,
    });

    const live = await cluster.kubectl(['get', 'deploy/nginx', 'svc/nginx', '-n', namespace, '-o', 'json']);
    const [deployment, service] = live.json.items;
    expect(service.spec).toMatchObject({ type: 'NodePort', selector: deployment.spec.selector.matchLabels });
    expect(deployment.spec.template.spec.containers[0].env).toEqual([
      { name: 'PASSWORD', valueFrom: { secretKeyRef: { name: 'db', key: 'password' } } },
    ]);
  });
});
