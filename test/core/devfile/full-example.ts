import { apply, composite, configMap, container, exec } from './support.js';

/** A devfile that uses most of the model. */
export const FULL_EXAMPLE = {
  schemaVersion: '2.3.0',
  metadata: { name: 'My Shop', version: '1.0.0', architectures: ['amd64', 'arm64'], tags: ['web'] },
  variables: { tag: '22' },
  attributes: { 'pod-overrides': { spec: { nodeSelector: { disk: 'ssd' } } } },
  projects: [
    { name: 'shop', clonePath: 'src/shop', git: { remotes: { origin: 'https://example.com/shop.git' } } },
  ],
  starterProjects: [{ name: 'empty', subDir: 'app', zip: { location: 'https://example.com/empty.zip' } }],
  components: [
    container('app', {
      image: 'node:{{tag}}',
      memoryLimit: '1Gi',
      cpuRequest: '100m',
      env: [
        { name: 'MODE', value: 'old' },
        { name: 'MODE', value: 'dev' },
      ],
      annotation: { deployment: { team: 'web' }, service: { owner: 'ops' } },
      volumeMounts: [{ name: 'cache' }, { name: 'scratch', path: '/tmp' }],
      endpoints: [
        { name: 'http', targetPort: 3000, path: 'shop?x=1', secure: true, annotation: { route: 'yes' } },
        { name: 'admin', targetPort: 3000, exposure: 'none' },
        { name: '53', targetPort: 53, protocol: 'udp', exposure: 'internal' },
        { name: 'debug', targetPort: 5858, exposure: 'none' },
      ],
    }),
    container('db', {
      dedicatedPod: true,
      endpoints: [{ name: 'sql', targetPort: 5432, exposure: 'internal' }],
    }),
    container(
      'migrate',
      { volumeMounts: [{ name: 'cache' }], mountSources: false },
      { attributes: { 'container-overrides': { workingDir: '/cache' } } },
    ),
    { name: 'cache', volume: { size: '2Gi' } },
    { name: 'scratch', volume: { ephemeral: true } },
    { name: 'settings', kubernetes: { inlined: configMap('settings') } },
    { name: 'release', kubernetes: { inlined: configMap('release') } },
    { name: 'unused', openshift: { inlined: configMap('unused'), deployByDefault: false } },
    { name: 'build', image: { imageName: 'shop', dockerfile: { uri: 'Dockerfile', args: ['-q'] } } },
  ],
  commands: [
    exec('run', 'app', { group: { kind: 'run', isDefault: true }, env: [{ name: 'A', value: 'b' }] }),
    apply('up', 'migrate'),
    composite('prepare', ['up', 'up']),
    apply('push', 'build'),
    apply('roll', 'release'),
    composite('ship', ['push', 'roll'], { group: { kind: 'deploy' } }),
  ],
  events: { preStart: ['prepare'], postStart: ['run'] },
};
