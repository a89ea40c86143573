# Argo, Flux, KEDA, Knative and Flagger.
version: 1

kinds:
  - kind: Application.argoproj.io
    shortNames: [app, apps]
    installsInto: .spec.destination.namespace
    references:
      - { type: BELONGS_TO, unless: { .metadata.namespace: "*" }, kind: AppProject, name: .spec.project }
      - { type: BELONGS_TO, when: { .metadata.namespace: argocd }, kind: AppProject, name: .spec.project }
      - type: BELONGS_TO
        at: spec.project
        when: { $.metadata.namespace: "*" }
        unless: { $.metadata.namespace: argocd }
        matcher: argo-project

  - { kind: AppProject.argoproj.io, shortNames: appproj }
  - kind: AnalysisTemplate.argoproj.io
  - { kind: ClusterAnalysisTemplate.argoproj.io, supplied: true }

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
      - { type: USES_SECRET, at: spec.kubeConfig.secretRef, kind: Secret }
      # The key that decrypts a repository is put into the cluster by hand.
      - { type: USES_SECRET, at: spec.decryption.secretRef, kind: Secret, ifAbsent: warning }
      # With a kubeConfig, the account is one of the other cluster.
      - &flux-account
        type: USES_SERVICEACCOUNT
        unless: { .spec.kubeConfig: "*" }
        kind: ServiceAccount
        name: .spec.serviceAccountName
      - type: USES_CONFIGMAP
        at: spec.postBuild.substituteFrom[]
        when: { .kind: ConfigMap }
        kind: ConfigMap
        optional: .optional
      # Secret variables are needed before Flux can apply anything, so they are often made by hand.
      - type: USES_SECRET
        at: spec.postBuild.substituteFrom[]
        when: { .kind: Secret }
        kind: Secret
        optional: .optional
        ifAbsent: warning

  - kind: HelmRelease.helm.toolkit.fluxcd.io
    shortNames: hr
    installsInto: .spec.targetNamespace
    installsAs:
      - .metadata.name
      - .spec.releaseName
      - .spec.chart.spec.chart
      - .spec.chartRef.name
      - .spec.values.**.nameOverride|fullnameOverride|secretName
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
      - { type: USES_SECRET, at: spec.kubeConfig.secretRef, kind: Secret }
      - *flux-account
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

  - kind: ArtifactGenerator.source.extensions.fluxcd.io
    references:
      - type: USES_SOURCE
        at: spec.sources[]
        kind: .kind
        group: source.toolkit.fluxcd.io
        namespace: .namespace
    creates:
      - { at: "spec.artifacts[]", kind: ExternalArtifact.source.toolkit.fluxcd.io }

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

  - { kind: ClusterTriggerAuthentication.keda.sh, shortNames: cta, supplied: true }

  - kind: Service.serving.knative.dev
    shortNames: ksvc
    pods:
      template: spec.template
      addedLabels: { serving.knative.dev/service: .metadata.name }
      generatedLabels: { serving.knative.dev/revision: "{.metadata.name}-*" }
    creates:
      - { kind: Service, name: .metadata.name }

  # Flagger sets whichever of three labels the target selects by. Its value is taken to be the target's name.
  - kind: Canary.flagger.app
    creates:
      - at: spec
        kind: Service
        name: &apex [.service.name, .targetRef.name]
        labels: { app: *apex, name: *apex, app.kubernetes.io/name: *apex }
      - at: spec
        kind: Service
        name: &primary ["{.service.name}-primary", "{.targetRef.name}-primary"]
        labels: { app: *primary, name: *primary, app.kubernetes.io/name: *primary }
      - at: spec
        kind: Service
        name: &canary ["{.service.name}-canary", "{.targetRef.name}-canary"]
        labels: { app: *canary, name: *canary, app.kubernetes.io/name: *canary }
      - at: spec.targetRef
        when: { .kind: Deployment }
        kind: Deployment
        name: &copy "{.name}-primary"
        labels: { app: *copy, name: *copy, app.kubernetes.io/name: *copy }
    references:
      - { type: USES_TEMPLATE, at: spec.targetRef, kind: .kind, apiVersion: .apiVersion }

builtIn:
  # Bootstrapping Flux makes these, whether or not the repository has them.
  - { kind: GitRepository.source.toolkit.fluxcd.io, namespace: flux-system, name: flux-system }
  - { kind: OCIRepository.source.toolkit.fluxcd.io, namespace: flux-system, name: flux-system }
  - { kind: Secret, namespace: flux-system, name: flux-system }
  - { kind: ServiceAccount, namespace: flux-system, name: [kustomize-controller, helm-controller] }
  - { kind: AppProject.argoproj.io, name: default }
