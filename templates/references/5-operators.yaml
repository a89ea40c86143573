# The Prometheus operator, Argo, Flux and KEDA.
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
      - { type: USES_SECRET, at: spec.additionalScrapeConfigs, kind: Secret, key: .key, optional: .optional }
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
      - { type: USES_SECRET, kind: Secret, name: .spec.configSecret }
      - type: USES_SECRET
        unless: { .spec.configSecret: "*" }
        kind: Secret
        name: alertmanager-{.metadata.name}
        ifAbsent: ignore
    creates:
      - kind: Service
        name: alertmanager-operated
        labels: { operated-alertmanager: "true" }

  - kind: [Prometheus.monitoring.coreos.com, Alertmanager.monitoring.coreos.com]
    references:
      - { type: USES_SECRET, at: "spec.secrets[]", kind: Secret, name: . }
      - { type: USES_CONFIGMAP, at: "spec.configMaps[]", kind: ConfigMap, name: . }

  - kind: Application.argoproj.io
    shortNames: [app, apps]
    installsInto: .spec.destination.namespace
    references:
      - { type: BELONGS_TO, kind: AppProject, name: .spec.project }

  - { kind: AppProject.argoproj.io, shortNames: appproj }
  - kind: [AnalysisTemplate.argoproj.io, ClusterAnalysisTemplate.argoproj.io]

  - kind: Rollout.argoproj.io
    shortNames: ro
    pods:
      template: spec.template
      generatedLabels: { rollouts-pod-template-hash: "*" }
    references:
      - { type: USES_TEMPLATE, at: spec.workloadRef, kind: [.kind, Deployment], apiVersion: .apiVersion }
      - type: USES_SERVICE
        at: spec.strategy.canary|blueGreen.stableService|canaryService|activeService|previewService
        kind: Service
        name: .
      - type: USES_TEMPLATE
        at: spec.strategy.**.templates[]
        unless: { .clusterScope: "true" }
        kind: AnalysisTemplate
        name: .templateName
      - type: USES_TEMPLATE
        at: spec.strategy.**.templates[]
        when: { .clusterScope: "true" }
        kind: ClusterAnalysisTemplate
        name: .templateName

  - kind: Kustomization.kustomize.toolkit.fluxcd.io
    shortNames: ks
    installsInto: .spec.targetNamespace
    references:
      - type: USES_SOURCE
        at: spec.sourceRef
        kind: .kind
        group: source.toolkit.fluxcd.io
        namespace: .namespace
      - { type: DEPENDS_ON, at: "spec.dependsOn[]", kind: Kustomization, namespace: .namespace }
      - { type: USES_SECRET, at: spec.decryption|kubeConfig.secretRef, kind: Secret }
      - { type: USES_SERVICEACCOUNT, kind: ServiceAccount, name: .spec.serviceAccountName }
      - type: USES_CONFIGMAP
        at: spec.postBuild.substituteFrom[]
        when: { .kind: ConfigMap }
        kind: ConfigMap
        optional: .optional
      - type: USES_SECRET
        at: spec.postBuild.substituteFrom[]
        when: { .kind: Secret }
        kind: Secret
        optional: .optional

  - kind: HelmRelease.helm.toolkit.fluxcd.io
    shortNames: hr
    installsInto: .spec.targetNamespace
    references:
      - type: USES_SOURCE
        at: spec.chart.spec.sourceRef
        kind: .kind
        group: source.toolkit.fluxcd.io
        namespace: .namespace
      - type: USES_SOURCE
        at: spec.chartRef
        kind: .kind
        group: source.toolkit.fluxcd.io
        namespace: .namespace
      - { type: DEPENDS_ON, at: "spec.dependsOn[]", kind: HelmRelease, namespace: .namespace }
      - { type: USES_SERVICEACCOUNT, kind: ServiceAccount, name: .spec.serviceAccountName }
      - type: USES_CONFIGMAP
        at: spec.valuesFrom[]
        when: { .kind: ConfigMap }
        kind: ConfigMap
        key: [.valuesKey, values.yaml]
        optional: .optional
      - type: USES_SECRET
        at: spec.valuesFrom[]
        when: { .kind: Secret }
        kind: Secret
        key: [.valuesKey, values.yaml]
        optional: .optional

  - kind:
      - GitRepository.source.toolkit.fluxcd.io
      - HelmRepository.source.toolkit.fluxcd.io
      - OCIRepository.source.toolkit.fluxcd.io
      - Bucket.source.toolkit.fluxcd.io
    references:
      - { type: USES_SECRET, at: spec.**.*ecretRef, kind: Secret }

  - kind: ScaledObject.keda.sh
    shortNames: so
    references:
      - { type: SCALES, at: spec.scaleTargetRef, kind: [.kind, Deployment], apiVersion: .apiVersion }
    creates:
      - kind: HorizontalPodAutoscaler
        name: [.spec.advanced.horizontalPodAutoscalerConfig.name, "keda-hpa-{.metadata.name}"]

  - kind: ScaledJob.keda.sh
    shortNames: sj
    pods:
      template: spec.jobTargetRef.template
      addedLabels: { scaledjob.keda.sh/name: .metadata.name }

  - kind: [ScaledObject.keda.sh, ScaledJob.keda.sh]
    references:
      - type: AUTHENTICATES_WITH
        at: spec.triggers[].authenticationRef
        kind: [.kind, TriggerAuthentication]
        group: keda.sh

  - kind: TriggerAuthentication.keda.sh
    shortNames: ta
    references:
      - { type: USES_SECRET, at: "spec.secretTargetRef[]", kind: Secret, key: .key }
      - { type: USES_CONFIGMAP, at: "spec.configMapTargetRef[]", kind: ConfigMap, key: .key }

builtIn:
  - { kind: AppProject.argoproj.io, name: default }
