# docs/chart.md explains each setting.

image:
  # No image is published: build the Dockerfile, and name your copy here.
  repository: keelson
  # Default: the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# With neither existingSecret nor disabled, the chart makes up a token. An Ingress needs one of the two.
auth:
  existingSecret: ""
  key: token
  # Accepts that whoever reaches the Service or Ingress can read the whole graph.
  disabled: false

rbac:
  # What the server may list and watch. The verbs cannot be changed.
  rules:
    - apiGroups: ["*"]
      resources: ["*"]

# The address in the Pod. Use "::" in an IPv6 cluster.
host: 0.0.0.0
port: 8080

ingress:
  enabled: false
  host: ""
  className: ""
  annotations: {}
  # The Secret with the Ingress's certificate. With certManager, that certificate is the default.
  tlsSecret: ""

certManager:
  enabled: false
  issuerRef:
    kind: ClusterIssuer
    name: ""

# How long history is kept.
retention: 7d

# With neither existingSecret nor cloudNativePG, history is kept in memory.
postgres:
  # A Secret whose key holds a postgres:// URL.
  existingSecret: ""
  key: uri
  cloudNativePG:
    enabled: false
    # The spec of the Cluster.
    spec:
      instances: 1
      storage:
        size: 5Gi

resources:
  requests:
    cpu: 100m
    memory: 256Mi
  limits:
    memory: 2Gi

extraArgs: []
extraEnv: []
extraVolumes: []
extraVolumeMounts: []
podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
