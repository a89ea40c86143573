# OpenShift's workloads, builds, image streams and security constraints. Its Route is with the other routes.
version: 1

kinds:
  - kind: DeploymentConfig.apps.openshift.io
    shortNames: dc
    pods:
      template: spec.template
      addedLabels: { deploymentconfig: .metadata.name }
      generatedLabels: { deployment: "{.metadata.name}-#" }
    references:
      - &stream
        type: TRIGGERS_FROM
        at: spec.triggers[].imageChangeParams.from
        when: { .kind: [ImageStreamTag, ImageStreamImage] }
        kind: ImageStream
        nameFormat: image-stream
        namespace: .namespace
        # The first push to the cluster's registry makes the stream.
        ifAbsent: warning

  - kind: BuildConfig.build.openshift.io
    shortNames: bc
    references:
      - { <<: *stream, type: BUILDS_TO, at: spec.output.to }
      - { <<: *stream, type: BUILDS_FROM, at: spec.strategy.*Strategy.from }
      - { <<: *stream, at: "spec.triggers[].imageChange.from" }
      - { type: USES_SECRET, at: spec.source|output.sourceSecret|pushSecret, kind: Secret }
      - { type: USES_SECRET, at: spec.strategy.*Strategy.pullSecret, kind: Secret }
      - { type: USES_SECRET, at: "spec.source.secrets[].secret", kind: Secret }
      - { type: USES_CONFIGMAP, at: "spec.source.configMaps[].configMap", kind: ConfigMap }

  - kind: ImageStream.image.openshift.io
    shortNames: is
    references:
      # A name with no stream in it is another tag of this same stream.
      - <<: *stream
        type: TAGGED_FROM
        at: spec.tags[].from
        when: { .kind: [ImageStreamTag, ImageStreamImage], .name: "*:*" }

  - kind: SecurityContextConstraints.security.openshift.io
    shortNames: scc
    supplied: true
    references:
      - type: SCC_BINDS
        at: users[]
        kind: ServiceAccount
        name: .
        nameFormat: service-account-user
        ifAbsent: ignore

builtIn:
  - { kind: ImageStream.image.openshift.io, namespace: openshift, name: "*" }
