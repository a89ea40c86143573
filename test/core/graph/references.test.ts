import { describe, expect, test } from 'vitest';
import {
  deployment,
  edgesOf,
  errorsOf,
  graphOf,
  make,
  ownedBy,
  reads,
  service,
  template,
} from './fixtures.js';

const GATEWAY = 'gateway.networking.k8s.io';
const RBAC = 'rbac.authorization.k8s.io';
const ISTIO = 'networking.istio.io';

function targetsOf(graph: ReturnType<typeof graphOf>) {
  return edgesOf(graph).map((edge) => edge.slice(edge.indexOf(' ') + 1));
}

test.each([
  [{ initContainers: [{ envFrom: [{ configMapRef: { name: 't' } }] }] }, 'USES_CONFIGMAP ConfigMap/t'],
  [{ ephemeralContainers: [{ envFrom: [{ secretRef: { name: 't' } }] }] }, 'USES_SECRET Secret/t'],
  [{ volumes: [{ projected: { sources: [{ secret: { name: 't' } }] } }] }, 'USES_SECRET Secret/t'],
  [{ volumes: [{ csi: { nodePublishSecretRef: { name: 't' } } }] }, 'USES_SECRET Secret/t'],
  [{ volumes: [{ azureFile: { secretName: 't' } }] }, 'USES_SECRET Secret/t'],
  [{ volumes: [{ rbd: { secretRef: { name: 't' } } }] }, 'USES_SECRET Secret/t'],
  [{ imagePullSecrets: [{ name: 't' }] }, 'USES_SECRET Secret/t'],
  [{ volumes: [{ persistentVolumeClaim: { claimName: 't' } }] }, 'MOUNTS_VOLUME PersistentVolumeClaim/t'],
  [{ serviceAccountName: '', serviceAccount: 't' }, 'USES_SERVICEACCOUNT ServiceAccount/t'],
  [{ runtimeClassName: 't' }, 'USES_CLASS /RuntimeClass/t'],
  [{ nodeName: 't' }, 'RUNS_ON /Node/t'],
])('a pod spec with %j has the edge %s', (spec, edge) => {
  const cronJob = make('CronJob.batch', 'job', {
    spec: { jobTemplate: { spec: { template: template(spec) } } },
  });
  expect(targetsOf(graphOf([cronJob]))).toEqual([edge]);
});

test.each([
  ['Pod', { metadata: ownedBy(make('Node', 'n')) }, ['OWNS /Node/n']],
  ['PersistentVolumeClaim', { spec: { volumeName: 'v' } }, ['BINDS_VOLUME /PersistentVolume/v']],
  [
    'PersistentVolume',
    { spec: { csi: { nodeStageSecretRef: { name: 's', namespace: 'n' } } } },
    ['USES_SECRET n/Secret/s'],
  ],
  [
    'ServiceAccount',
    { metadata: { annotations: { 'eks.amazonaws.com/role-arn': 'arn:aws:iam::1:role/r' } } },
    ['BINDS_PLATFORM_IDENTITY _external/IAMRole/arn:aws:iam::1:role/r'],
  ],
  [
    `RoleBinding.${RBAC}`,
    {
      roleRef: { kind: 'ClusterRole', name: 'view' },
      subjects: [
        { kind: 'User', name: 'u' },
        { kind: 'ServiceAccount', name: 'a' },
      ],
    },
    ['BINDS_ROLE /ClusterRole/view', 'BINDS_SUBJECT /User/u', 'BINDS_SUBJECT ServiceAccount/a'],
  ],
  [
    'APIService.apiregistration.k8s.io',
    { spec: { service: { name: 's', namespace: 'n' } } },
    ['CALLS n/Service/s'],
  ],
  [
    `GRPCRoute.${GATEWAY}`,
    {
      spec: {
        parentRefs: [{ kind: 'Service', name: 'p' }],
        rules: [{ filters: [{ requestMirror: { backendRef: { name: 'm' } } }] }],
      },
    },
    ['MIRRORS_TO Service/m', 'ATTACHED_TO Service/p'],
  ],
  [
    `VirtualService.${ISTIO}`,
    {
      spec: {
        gateways: ['mesh', 'edge/g'],
        tcp: [
          { route: ['a', 'b.n.svc.cluster.local', 'example.com'].map((host) => ({ destination: { host } })) },
        ],
      },
    },
    ['ROUTES_TO Service/a', 'ATTACHED_TO edge/Gateway/g', 'ROUTES_TO n/Service/b'],
  ],
  [
    'Route.route.openshift.io',
    { spec: { to: { name: 'a' }, alternateBackends: [{ name: 'b' }] } },
    ['ROUTES_TO Service/a', 'ROUTES_TO Service/b'],
  ],
  [
    'Certificate.cert-manager.io',
    { spec: { secretName: 's', issuerRef: { kind: 'ClusterIssuer', name: 'i' } } },
    ['ISSUED_BY /ClusterIssuer/i', 'CREATES Secret/s'],
  ],
  [
    'Issuer.cert-manager.io',
    {
      spec: {
        acme: {
          privateKeySecretRef: { name: 'k' },
          solvers: [{ dns01: { cloudflare: { apiTokenSecretRef: { name: 't' } } } }],
        },
      },
    },
    ['CREATES Secret/k', 'USES_SECRET Secret/t'],
  ],
  [
    'ServiceMonitor.monitoring.coreos.com',
    {
      spec: {
        endpoints: [
          {
            basicAuth: { password: { name: 'p' } },
            tlsConfig: { ca: { configMap: { name: 'c' } }, keySecret: { name: 'k' } },
          },
        ],
      },
    },
    ['USES_CONFIGMAP ConfigMap/c', 'USES_SECRET Secret/k', 'USES_SECRET Secret/p'],
  ],
  [
    'Rollout.argoproj.io',
    {
      spec: {
        strategy: {
          canary: { stableService: 's', steps: [{ analysis: { templates: [{ templateName: 't' }] } }] },
        },
      },
    },
    ['USES_TEMPLATE AnalysisTemplate/t', 'USES_SERVICE Service/s'],
  ],
  [
    'Kustomization.kustomize.toolkit.fluxcd.io',
    { spec: { sourceRef: { kind: 'GitRepository', name: 'g' }, dependsOn: [{ name: 'k' }] } },
    ['USES_SOURCE GitRepository/g', 'DEPENDS_ON Kustomization/k'],
  ],
  [
    'ScaledObject.keda.sh',
    { spec: { scaleTargetRef: { name: 'd' }, triggers: [{ authenticationRef: { name: 'a' } }] } },
    [
      'SCALES Deployment/d',
      'CREATES HorizontalPodAutoscaler/keda-hpa-x',
      'AUTHENTICATES_WITH TriggerAuthentication/a',
    ],
  ],
  ['NetworkPolicy.projectcalico.org', { spec: { podSelector: { matchLabels: { a: 'b' } } } }, []],
])('the edges of a %s', (kind, fields, edges) => {
  expect(targetsOf(graphOf([make(kind, 'x', fields)]))).toEqual(edges);
});

describe('selectors', () => {
  test('an empty value does not match pods that lack the label', () => {
    const graph = graphOf([
      service('s', { tier: '' }),
      deployment('lacks'),
      deployment('has', {}, { tier: '' }),
    ]);
    expect(targetsOf(graph)).toEqual(['SELECTS Deployment/has']);
  });

  test('a NetworkPolicy with no podSelector covers every pod', () => {
    const policy = make('NetworkPolicy.networking.k8s.io', 'p', { spec: { podSelector: null } });
    expect(targetsOf(graphOf([policy, deployment('web')]))).toEqual(['SELECTS_NP Deployment/web']);
  });

  test('peers follow namespace labels, and need no policyTypes', () => {
    const namespaceSelector = { matchLabels: { team: 'a' } };
    const policy = (policyTypes?: string[]) => {
      const spec = {
        policyTypes,
        egress: [{ to: [{ namespaceSelector }, { namespaceSelector, podSelector: {} }, { ipBlock: {} }] }],
      };
      return make('NetworkPolicy.networking.k8s.io', 'p', { spec });
    };
    const others = [
      make('Namespace', 'a', { metadata: { labels: { team: 'a' } } }),
      deployment('a/d'),
      deployment('b/d'),
    ];
    expect(targetsOf(graphOf([policy(), ...others]))).toEqual([
      'ALLOWS_TO /Namespace/a',
      'ALLOWS_TO a/Deployment/d',
    ]);
    expect(targetsOf(graphOf([policy(['Ingress']), ...others]))).toEqual([]);
  });

  test("an Istio gateway's Secret lies beside its pods", () => {
    const spec = { selector: { app: 'web' }, servers: [{ tls: { credentialName: 'tls' } }] };
    const graph = graphOf([
      make(`Gateway.${ISTIO}`, 'g', { spec }),
      deployment('edge/d'),
      make('Secret', 'edge/tls'),
      make('Secret', 'tls'),
    ]);
    expect(targetsOf(graph)).toEqual(['CONFIGURES edge/Deployment/d', 'USES_SECRET edge/Secret/tls']);
  });
});

describe('policies', () => {
  const workloads = [deployment('a/web'), deployment('b/web'), service('a/web')];

  test('a Gatekeeper constraint carries the violations of its audit', () => {
    const constraint = make('K8sRequiredLabels.constraints.gatekeeper.sh', 'c', {
      spec: { match: { kinds: [{ apiGroups: ['apps'], kinds: ['*'] }], excludedNamespaces: ['b*'] } },
      status: { violations: [{ kind: 'Deployment', namespace: 'a', name: 'web', message: 'no owner' }] },
    });
    expect(graphOf([constraint, ...workloads]).outgoing('/K8sRequiredLabels/c')).toMatchObject([
      {
        to: 'a/Deployment/web',
        type: 'ENFORCES',
        attributes: { violated: 'true', violation_message: 'no owner' },
      },
    ]);
  });

  test('a Kyverno validate rule carries the result of its report', () => {
    const match = { any: [{ resources: { kinds: ['apps/v1/Deployment'] } }] };
    const rules = [
      { validate: {}, match, exclude: { any: [{ resources: { namespaces: ['b'] } }] } },
      { mutate: {}, match: { resources: { kinds: ['Service'] } } },
    ];
    const report = make('PolicyReport.wgpolicyk8s.io', 'a/r', {
      scope: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' },
      results: [
        { policy: 'other', result: 'pass' },
        { policy: 'p', result: 'fail' },
      ],
    });
    const graph = graphOf([make('ClusterPolicy.kyverno.io', 'p', { spec: { rules } }), report, ...workloads]);
    expect(graph.outgoing('/ClusterPolicy/p')).toMatchObject([
      { to: 'a/Deployment/web', attributes: { result: 'fail' } },
    ]);
  });
});

describe('what controllers make', () => {
  const externalSecret = (spec: object) => make('ExternalSecret.external-secrets.io', 's', { spec });
  const tls = [{ secretName: 's' }];

  test.each([
    [
      'a Certificate',
      make('Certificate.cert-manager.io', 'c', { spec: { secretName: 's' } }),
      ['missing-key Secret/s k'],
    ],
    [
      'a SealedSecret',
      make('SealedSecret.bitnami.com', 's', { spec: { template: { data: { k: '' } } } }),
      [],
    ],
    [
      'an ExternalSecret with other keys',
      externalSecret({ data: [{ secretKey: 'j' }] }),
      ['missing-key Secret/s k'],
    ],
    ['an ExternalSecret with unknown keys', externalSecret({ dataFrom: [{}] }), []],
    [
      'an ExternalSecret that merges',
      externalSecret({ target: { creationPolicy: 'Merge' } }),
      ['missing-object Secret/s'],
    ],
    [
      'an annotated Ingress',
      make('Ingress.networking.k8s.io', 'i', {
        metadata: { annotations: { 'cert-manager.io/cluster-issuer': 'x' } },
        spec: { tls },
      }),
      [],
    ],
    [
      'a token Secret',
      make('Secret', 's', { type: 'kubernetes.io/service-account-token' }),
      ['missing-key Secret/s k'],
    ],
    ['a Helm release', make('HelmRelease.helm.toolkit.fluxcd.io', 's'), []],
    [
      'a Helm release elsewhere',
      make('HelmRelease.helm.toolkit.fluxcd.io', 'r', { spec: { targetNamespace: 'n' } }),
      ['missing-object Secret/s'],
    ],
  ])('the key k of Secret s, beside %s', async (_, maker, errors) => {
    expect(await errorsOf(graphOf([maker, deployment('web', reads('secret', 's', 'k'))]))).toEqual(errors);
  });

  test('an installer cannot supply what its own source needs', async () => {
    const sourceRef = { kind: 'GitRepository', name: 'g' };
    const graph = graphOf([
      make('Kustomization.kustomize.toolkit.fluxcd.io', 'k', { spec: { sourceRef } }),
      make('GitRepository.source.toolkit.fluxcd.io', 'g', { spec: { secretRef: { name: 's' } } }),
    ]);
    expect(await errorsOf(graph)).toEqual(['missing-object Secret/s']);
  });

  test("a StatefulSet's claims and pod labels, for any ordinal", async () => {
    const set = make('StatefulSet.apps', 'db', {
      spec: { template: template(), volumeClaimTemplates: [{ metadata: { name: 'data' } }] },
    });
    const volumes = ['data-db-7', 'data-db-x'].map((claimName) => ({ persistentVolumeClaim: { claimName } }));
    const services = ['db-2', 'cache-0'].map((pod) =>
      service(pod, { 'statefulset.kubernetes.io/pod-name': pod }),
    );
    expect(await errorsOf(graphOf([set, deployment('backup', { volumes }), ...services]))).toEqual([
      'missing-object PersistentVolumeClaim/data-db-x',
      'no-match Pod/{statefulset.kubernetes.io/pod-name=cache-0}',
    ]);
  });

  test("a Job's pod labels, and the Services of the cluster and of an operator", async () => {
    const monitor = (name: string, matchLabels: object) => {
      return make('ServiceMonitor.monitoring.coreos.com', name, {
        spec: { selector: { matchLabels }, endpoints: [{ port: 'https' }] },
      });
    };
    const graph = graphOf([
      make('Job.batch', 'j', { spec: { template: template() } }),
      service('s', { 'job-name': 'j' }),
      make('Prometheus.monitoring.coreos.com', 'p', { spec: {} }),
      monitor('api', { component: 'apiserver' }),
      monitor('own', { 'operated-prometheus': 'true' }),
      monitor('lost', { app: 'none' }),
    ]);
    expect(await errorsOf(graph)).toEqual(['no-match Service/{app=none}']);
  });
});
