# Valid objects that use many fields. The differential test spoils them one field at a time.
apiVersion: v1
kind: Pod
metadata:
  name: web
  labels: { app: web, example.com/tier: front }
  annotations: { example.com/note: any text }
spec:
  restartPolicy: OnFailure
  terminationGracePeriodSeconds: 20
  initContainers:
    - { name: setup, image: setup:1, command: [sh, -c, "true"] }
    - { name: proxy, image: proxy:1, restartPolicy: Always, readinessProbe: { tcpSocket: { port: 9000 } } }
  containers:
    - name: app
      image: app:1
      imagePullPolicy: IfNotPresent
      args: [--verbose]
      ports:
        - { name: http, containerPort: 8080, protocol: TCP }
        - { name: dns, containerPort: 53, protocol: UDP, hostPort: 5353 }
      env:
        - { name: MODE, value: fast }
        - { name: POD, valueFrom: { fieldRef: { fieldPath: metadata.name } } }
        - { name: CPU, valueFrom: { resourceFieldRef: { resource: limits.cpu, divisor: 1m } } }
        - { name: TOKEN, valueFrom: { secretKeyRef: { name: token, key: value } } }
        - { name: LEVEL, valueFrom: { configMapKeyRef: { name: settings, key: level, optional: true } } }
      envFrom:
        - { configMapRef: { name: settings }, prefix: APP_ }
        - { secretRef: { name: token } }
      resources:
        requests: { cpu: 100m, memory: 64Mi, example.com/gpu: 1 }
        limits: { cpu: 1, memory: 128Mi, example.com/gpu: 1 }
      livenessProbe:
        { httpGet: { path: /, port: http, httpHeaders: [{ name: X-Probe, value: live }] }, periodSeconds: 5 }
      readinessProbe: { exec: { command: [ready] }, successThreshold: 2 }
      startupProbe: { grpc: { port: 8080 }, failureThreshold: 30 }
      lifecycle: { preStop: { sleep: { seconds: 5 } } }
      securityContext: { allowPrivilegeEscalation: false, runAsUser: 1000, capabilities: { drop: [ALL] } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: volumes }
spec:
  replicas: 2
  minReadySeconds: 5
  strategy: { type: RollingUpdate, rollingUpdate: { maxSurge: 25%, maxUnavailable: 0 } }
  selector:
    matchLabels: { app: web }
    matchExpressions: [{ key: tier, operator: In, values: [front] }]
  template:
    metadata: { labels: { app: web, tier: front } }
    spec:
      serviceAccountName: web
      imagePullSecrets: [{ name: registry }]
      containers:
        - name: app
          image: app:1
          volumeMounts:
            - { name: settings, mountPath: /etc/app, readOnly: true }
            - { name: data, mountPath: /data, subPath: app }
      volumes:
        - {
            name: settings,
            configMap: { name: settings, defaultMode: 420, items: [{ key: level, path: level.txt }] },
          }
        - { name: token, secret: { secretName: token } }
        - { name: data, persistentVolumeClaim: { claimName: data } }
        - { name: scratch, emptyDir: { sizeLimit: 1Gi } }
        - { name: host, hostPath: { path: /var/log, type: Directory } }
        - { name: shared, nfs: { server: files, path: /exports } }
        - { name: vault, csi: { driver: secrets.example.com } }
        - name: own
          ephemeral:
            {
              volumeClaimTemplate:
                { spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } } },
            }
        - name: all
          projected:
            sources:
              - serviceAccountToken: { path: token, expirationSeconds: 3600 }
              - secret: { name: token, items: [{ key: value, path: value }] }
              - downwardAPI: { items: [{ path: labels, fieldRef: { fieldPath: metadata.labels } }] }
---
apiVersion: apps/v1
kind: DaemonSet
metadata: { name: scheduling }
spec:
  updateStrategy: { rollingUpdate: { maxUnavailable: 1 } }
  selector: { matchLabels: { app: agent } }
  template:
    metadata: { labels: { app: agent } }
    spec:
      hostNetwork: true
      dnsPolicy: None
      dnsConfig:
        { nameservers: [192.0.2.53], searches: [example.com], options: [{ name: ndots, value: "2" }] }
      hostAliases: [{ ip: 192.0.2.1, hostnames: [db.example.com] }]
      nodeSelector: { kubernetes.io/os: linux }
      securityContext:
        {
          fsGroup: 2000,
          seccompProfile: { type: RuntimeDefault },
          sysctls: [{ name: kernel.shm_rmid_forced, value: "1" }],
        }
      tolerations:
        - { key: dedicated, operator: Equal, value: agents, effect: NoSchedule }
        - { operator: Exists, effect: NoExecute, tolerationSeconds: 60 }
      topologySpreadConstraints:
        - {
            maxSkew: 1,
            topologyKey: zone,
            whenUnsatisfiable: DoNotSchedule,
            labelSelector: { matchLabels: { app: agent } },
          }
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{ matchExpressions: [{ key: disk, operator: In, values: [ssd] }] }]
          preferredDuringSchedulingIgnoredDuringExecution:
            - { weight: 1, preference: { matchExpressions: [{ key: cores, operator: Gt, values: ["4"] }] } }
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - {
                weight: 50,
                podAffinityTerm: { topologyKey: zone, labelSelector: { matchLabels: { app: agent } } },
              }
      containers:
        - { name: agent, image: agent:1, ports: [{ containerPort: 9100, hostPort: 9100 }] }
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: db }
spec:
  serviceName: db
  podManagementPolicy: Parallel
  updateStrategy: { type: RollingUpdate, rollingUpdate: { partition: 1 } }
  persistentVolumeClaimRetentionPolicy: { whenDeleted: Retain, whenScaled: Delete }
  selector: { matchLabels: { app: db } }
  template:
    metadata: { labels: { app: db } }
    spec:
      containers: [{ name: db, image: db:1, volumeMounts: [{ name: data, mountPath: /data }] }]
  volumeClaimTemplates:
    - {
        metadata: { name: data },
        spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } },
      }
---
apiVersion: batch/v1
kind: Job
metadata: { name: migrate }
spec:
  completionMode: Indexed
  completions: 3
  parallelism: 2
  backoffLimit: 2
  podFailurePolicy:
    rules:
      - { action: FailJob, onExitCodes: { containerName: run, operator: In, values: [1, 42] } }
      - { action: Ignore, onPodConditions: [{ type: DisruptionTarget }] }
  template: { spec: { restartPolicy: Never, containers: [{ name: run, image: run:1 }] } }
---
apiVersion: batch/v1
kind: CronJob
metadata: { name: report }
spec:
  schedule: "*/15 1-5 * jan,jul mon-fri"
  timeZone: Europe/Berlin
  concurrencyPolicy: Forbid
  jobTemplate:
    spec: { template: { spec: { restartPolicy: OnFailure, containers: [{ name: run, image: run:1 }] } } }
---
apiVersion: v1
kind: Service
metadata: { name: web }
spec:
  selector: { app: web }
  sessionAffinity: ClientIP
  ports:
    - { name: http, port: 80, targetPort: http, appProtocol: http }
    - { name: dns, port: 53, targetPort: 5353, protocol: UDP }
---
apiVersion: v1
kind: Service
metadata: { name: public }
spec:
  {
    type: LoadBalancer,
    externalTrafficPolicy: Local,
    loadBalancerSourceRanges: [192.0.2.0/24],
    ports: [{ port: 443 }],
  }
---
{ apiVersion: v1, kind: Service, metadata: { name: peers }, spec: { clusterIP: None, selector: { app: db } } }
---
{
  apiVersion: v1,
  kind: Service,
  metadata: { name: outside },
  spec: { type: ExternalName, externalName: db.example.com },
}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: web }
spec:
  ingressClassName: nginx
  tls: [{ hosts: [shop.example.com], secretName: shop-tls }]
  rules:
    - host: shop.example.com
      http:
        paths:
          - { path: /, pathType: Prefix, backend: { service: { name: web, port: { number: 80 } } } }
          - {
              path: /api,
              pathType: ImplementationSpecific,
              backend: { service: { name: api, port: { name: http } } },
            }
---
{
  apiVersion: networking.k8s.io/v1,
  kind: IngressClass,
  metadata: { name: edge },
  spec: { controller: example.com/edge },
}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: web }
spec:
  podSelector: { matchLabels: { app: web } }
  policyTypes: [Ingress, Egress]
  ingress:
    [
      {
        from: [{ namespaceSelector: {}, podSelector: { matchLabels: { app: edge } } }],
        ports: [{ port: http }],
      },
    ]
  egress:
    [
      {
        to: [{ ipBlock: { cidr: 10.0.0.0/8, except: [10.1.0.0/16] } }],
        ports: [{ port: 5000, endPort: 5010, protocol: TCP }],
      },
    ]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: web }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web }
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - { type: Resource, resource: { name: cpu, target: { type: Utilization, averageUtilization: 70 } } }
    - { type: Pods, pods: { metric: { name: requests }, target: { type: AverageValue, averageValue: 10 } } }
    - { type: External, external: { metric: { name: queue }, target: { type: Value, value: 30 } } }
  behavior:
    {
      scaleDown:
        { stabilizationWindowSeconds: 60, policies: [{ type: Percent, value: 50, periodSeconds: 30 }] },
    }
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: { name: old }
spec:
  {
    scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web },
    maxReplicas: 3,
    targetCPUUtilizationPercentage: 80,
  }
---
{
  apiVersion: policy/v1,
  kind: PodDisruptionBudget,
  metadata: { name: web },
  spec: { minAvailable: 50%, selector: { matchLabels: { app: web } } },
}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: data }
spec:
  {
    accessModes: [ReadWriteOnce],
    storageClassName: fast,
    volumeMode: Filesystem,
    resources: { requests: { storage: 1Gi } },
  }
---
apiVersion: v1
kind: PersistentVolume
metadata: { name: disk }
spec:
  {
    accessModes: [ReadWriteMany],
    capacity: { storage: 1Gi },
    persistentVolumeReclaimPolicy: Retain,
    nfs: { server: files, path: /exports },
  }
---
{
  apiVersion: storage.k8s.io/v1,
  kind: StorageClass,
  metadata: { name: fast },
  provisioner: disks.example.com,
  reclaimPolicy: Retain,
  parameters: { type: ssd },
}
---
{
  apiVersion: v1,
  kind: ConfigMap,
  metadata: { name: settings },
  data: { level: info, app.conf: "a = 1" },
  binaryData: { logo: AAEC },
}
---
{
  apiVersion: v1,
  kind: Secret,
  metadata: { name: tls },
  type: kubernetes.io/tls,
  data: { tls.crt: Y2VydA== },
  stringData: { tls.key: key },
}
---
{
  apiVersion: v1,
  kind: Secret,
  metadata: { name: registry },
  type: kubernetes.io/dockerconfigjson,
  stringData: { .dockerconfigjson: "{}" },
}
---
{
  apiVersion: v1,
  kind: ServiceAccount,
  metadata: { name: web },
  automountServiceAccountToken: false,
  imagePullSecrets: [{ name: registry }],
}
---
{
  apiVersion: v1,
  kind: Namespace,
  metadata: { name: never-created, labels: { pod-security.kubernetes.io/enforce: baseline } },
}
---
{
  apiVersion: v1,
  kind: ResourceQuota,
  metadata: { name: team },
  spec: { hard: { pods: 10, requests.cpu: 4, count/jobs.batch: 5 } },
}
---
apiVersion: v1
kind: LimitRange
metadata: { name: team }
spec: { limits: [{ type: Container, min: { cpu: 10m }, default: { cpu: 500m }, max: { cpu: 2 } }] }
---
{ apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: { name: urgent }, value: 1000 }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: reader }
rules: [{ apiGroups: [""], resources: [pods], resourceNames: [web], verbs: [get] }]
---
{
  apiVersion: rbac.authorization.k8s.io/v1,
  kind: ClusterRole,
  metadata: { name: "app:metrics" },
  rules: [{ nonResourceURLs: [/metrics], verbs: [get] }],
}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: reader }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader }
subjects:
  [{ kind: ServiceAccount, name: web }, { kind: Group, name: staff, apiGroup: rbac.authorization.k8s.io }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: metrics }
roleRef: { kind: ClusterRole, name: "app:metrics" }
subjects: [{ kind: ServiceAccount, name: web, namespace: shop }]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: { name: guard }
webhooks:
  - name: guard.example.com
    sideEffects: None
    admissionReviewVersions: [v1]
    clientConfig: { service: { name: guard, namespace: shop, path: /validate } }
    rules: [{ operations: [CREATE], apiGroups: [example.com], apiVersions: [v1], resources: [queues] }]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: notes.never-created.example.com }
spec:
  group: never-created.example.com
  scope: Namespaced
  names: { kind: Note, plural: notes, shortNames: [nt] }
  versions:
    - name: v1
      served: true
      storage: true
      additionalPrinterColumns: [{ name: Text, type: string, jsonPath: .text }]
      schema: { openAPIV3Schema: { type: object, properties: { text: { type: string } } } }
---
apiVersion: admission.example.com/v1
kind: Queue
metadata: { name: orders }
spec:
  engine: kafka
  version: "3.7"
  replicas: 3
  ratio: 0.5
  durable: true
  port: amqp
  retention: 30m
  since: "2030-01-31T12:00:00Z"
  namespace: shop
  dead-letter: failed
  note: text
  hosts: [a.example.com, b.example.com]
  listeners: [{ port: 9092 }, { port: 9092, protocol: UDP }]
  source: { url: "https://example.com" }
  owners: { team: EU-100 }
  extra: { anything: [1, two], debug: true }
  template: { apiVersion: v1, kind: ConfigMap, metadata: { name: inner }, data: { a: b } }
