# The Prometheus and OpenTelemetry operators.
version: 1

kinds:
  - kind: ServiceMonitor.monitoring.coreos.com
    shortNames: smon
    references:
      - type: MONITORS
        at: spec
        kind: Service
        selector: .selector
        namespace: .namespaceSelector.matchNames[]
        anyNamespace: .namespaceSelector.any
        portName: .endpoints[].port

  - kind: PodMonitor.monitoring.coreos.com
    shortNames: pmon
    references:
      - type: MONITORS
        at: spec
        kind: Pod
        selector: .selector
        namespace: .namespaceSelector.matchNames[]
        anyNamespace: .namespaceSelector.any
        portName: .podMetricsEndpoints[].port

  - kind: [ServiceMonitor.monitoring.coreos.com, PodMonitor.monitoring.coreos.com]
    references:
      - type: USES_SECRET
        at: spec.endpoints|podMetricsEndpoints[].basicAuth|authorization.username|password|credentials
        kind: Secret
        key: .key
        optional: .optional
      - type: USES_SECRET
        at: spec.endpoints|podMetricsEndpoints[].**.secret|keySecret|clientSecret|bearerTokenSecret
        kind: Secret
        key: .key
        optional: .optional
      - type: USES_CONFIGMAP
        at: spec.endpoints|podMetricsEndpoints[].**.configMap
        kind: ConfigMap
        key: .key
        optional: .optional

  - kind: Prometheus.monitoring.coreos.com
    shortNames: prom
    pods:
      template: . # its spec has the fields of a pod's: volumes, containers, serviceAccountName
      labels: .spec.podMetadata.labels
      addedLabels:
        app.kubernetes.io/name: prometheus
        app.kubernetes.io/instance: .metadata.name
        app.kubernetes.io/managed-by: prometheus-operator
        operator.prometheus.io/name: .metadata.name
        prometheus: .metadata.name
      generatedLabels:
        operator.prometheus.io/shard: "#"
        statefulset.kubernetes.io/pod-name: prometheus-{.metadata.name}-*
      ports: [web, reloader-web, grpc, http, .spec.portName]
    references:
      - type: CALLS
        at: "spec.alerting.alertmanagers[]"
        kind: Service
        namespace: .namespace
        portName: .port
    creates:
      - kind: Service
        name: prometheus-operated
        labels: { operated-prometheus: "true" }

  - kind: Alertmanager.monitoring.coreos.com
    shortNames: am
    pods:
      template: .
      labels: .spec.podMetadata.labels
      addedLabels:
        app.kubernetes.io/name: alertmanager
        app.kubernetes.io/instance: .metadata.name
        app.kubernetes.io/managed-by: prometheus-operator
        alertmanager: .metadata.name
      generatedLabels:
        statefulset.kubernetes.io/pod-name: alertmanager-{.metadata.name}-#
      ports: [web, reloader-web, mesh-tcp, mesh-udp, .spec.portName]
    references:
      # Without this Secret, the operator starts Alertmanager with an empty configuration.
      - { type: USES_SECRET, kind: Secret, name: .spec.configSecret, ifAbsent: warning }
      - type: USES_SECRET
        unless: { .spec.configSecret: "*" }
        kind: Secret
        name: alertmanager-{.metadata.name}
        ifAbsent: ignore
    creates:
      - kind: Service
        name: alertmanager-operated
        labels: { operated-alertmanager: "true" }

  - kind: PrometheusAgent.monitoring.coreos.com
    pods:
      template: .
      labels: .spec.podMetadata.labels
      addedLabels:
        app.kubernetes.io/name: prometheus-agent
        app.kubernetes.io/instance: .metadata.name
        app.kubernetes.io/managed-by: prometheus-operator
        operator.prometheus.io/name: .metadata.name
      generatedLabels: { operator.prometheus.io/shard: "#" }
      ports: [web, reloader-web, .spec.portName]

  - kind: ThanosRuler.monitoring.coreos.com
    pods:
      template: .
      labels: .spec.podMetadata.labels
      addedLabels:
        app.kubernetes.io/name: thanos-ruler
        app.kubernetes.io/instance: .metadata.name
        app.kubernetes.io/managed-by: prometheus-operator
        thanos-ruler: .metadata.name
      ports: [web, grpc, reloader-web, .spec.portName]

  - kind: [Prometheus.monitoring.coreos.com, PrometheusAgent.monitoring.coreos.com]
    references:
      - type: USES_SECRET
        at: spec.additionalScrapeConfigs|additionalAlertManagerConfigs|additionalAlertRelabelConfigs
        kind: Secret
        key: .key
        optional: .optional
      - type: USES_SECRET
        at: spec.thanos.objectStorageConfig
        kind: Secret
        key: .key
        optional: .optional
      - type: USES_SECRET
        at: spec.remoteWrite|remoteRead[].basicAuth|authorization.username|password|credentials
        kind: Secret
        key: .key
        optional: .optional

  - kind:
      - Prometheus.monitoring.coreos.com
      - PrometheusAgent.monitoring.coreos.com
      - Alertmanager.monitoring.coreos.com
    references:
      - { type: USES_SECRET, at: "spec.secrets[]", kind: Secret, name: . }
      - { type: USES_CONFIGMAP, at: "spec.configMaps[]", kind: ConfigMap, name: . }

  # Its ports follow from its receivers, so any is accepted.
  - kind: OpenTelemetryCollector.opentelemetry.io
    shortNames: otelcol
    pods:
      labels: .metadata.labels
      addedLabels: &collector-labels
        app.kubernetes.io/name: "{.metadata.name}-collector"
        app.kubernetes.io/component: opentelemetry-collector
        app.kubernetes.io/managed-by: opentelemetry-operator
        app.kubernetes.io/part-of: opentelemetry
        app.kubernetes.io/instance: ["{.metadata.namespace}.{.metadata.name}", .metadata.name]
    references:
      - { type: USES_SERVICEACCOUNT, kind: ServiceAccount, name: .spec.serviceAccount }
    creates:
      - { kind: ServiceAccount, name: "{.metadata.name}-collector", unless: { .spec.serviceAccount: "*" } }
      - { kind: Service, name: "{.metadata.name}-collector", labels: *collector-labels }
      - { kind: Service, name: "{.metadata.name}-collector-headless", labels: *collector-labels }
      - { kind: Service, name: "{.metadata.name}-collector-monitoring" }
      - kind: Service
        name: &allocator "{.metadata.name}-targetallocator"
        when: { .spec.targetAllocator.enabled: "true" }
      - { kind: ServiceAccount, name: *allocator, when: { .spec.targetAllocator.enabled: "true" } }
