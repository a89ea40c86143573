# Everything that has pods, and what a pod's spec refers to. docs/references.md describes the format.
version: 1

kinds:
  - kind: "*"
    references:
      - { type: OWNS, at: "metadata.ownerReferences[]", kind: .kind, apiVersion: .apiVersion }

  - kind: Pod
    shortNames: po
    pods: { template: . }
    creates:
      - at: spec.volumes[]
        when: { .ephemeral: "*" }
        kind: PersistentVolumeClaim
        name: "{$.metadata.name}-{.name}"

  - kind: Deployment.apps
    shortNames: deploy
    pods:
      template: spec.template
      generatedLabels: { pod-template-hash: "*" }

  - kind: ReplicaSet.apps
    shortNames: rs
    pods: { template: spec.template }

  - kind: ReplicationController
    shortNames: rc
    pods: { template: spec.template }

  - kind: DaemonSet.apps
    shortNames: ds
    pods:
      template: spec.template
      generatedLabels: { controller-revision-hash: "*", pod-template-generation: "#" }

  - kind: StatefulSet.apps
    shortNames: sts
    pods:
      template: spec.template
      generatedLabels:
        statefulset.kubernetes.io/pod-name: "{$.metadata.name}-#"
        apps.kubernetes.io/pod-index: "#"
        controller-revision-hash: "{$.metadata.name}-*"
      replacedVolumes: .spec.volumeClaimTemplates[].metadata.name
    references:
      # The pods run without the Service; they only lack their DNS names.
      - { type: USES_SERVICE, kind: Service, name: .spec.serviceName, ifAbsent: warning }
      - type: USES_CLASS
        at: spec.volumeClaimTemplates[].spec
        kind: StorageClass
        name: .storageClassName
        ifAbsent: warning
    creates:
      - at: spec.volumeClaimTemplates[]
        kind: PersistentVolumeClaim
        name: "{.metadata.name}-{$.metadata.name}-#"

  - kind: [Deployment.apps, ReplicaSet.apps, ReplicationController, DaemonSet.apps, StatefulSet.apps]
    references:
      - { type: SELECTS, at: spec.selector, matcher: own-template }

  - kind: Job.batch
    pods:
      template: spec.template
      generatedLabels:
        job-name: $.metadata.name
        batch.kubernetes.io/job-name: $.metadata.name
        batch.kubernetes.io/job-completion-index: "#"
        controller-uid: [$.metadata.uid, "*"]
        batch.kubernetes.io/controller-uid: [$.metadata.uid, "*"]

  - kind: CronJob.batch
    shortNames: cj
    pods:
      template: spec.jobTemplate.spec.template
      generatedLabels:
        job-name: "{$.metadata.name}-#"
        batch.kubernetes.io/job-name: "{$.metadata.name}-#"
        controller-uid: "*"
        batch.kubernetes.io/controller-uid: "*"

  - kind: HorizontalPodAutoscaler.autoscaling
    shortNames: hpa
    references:
      - { type: SCALES, at: spec.scaleTargetRef, kind: .kind, apiVersion: .apiVersion }

  - kind: VerticalPodAutoscaler.autoscaling.k8s.io
    shortNames: vpa
    references:
      - { type: SCALES, at: spec.targetRef, kind: .kind, apiVersion: .apiVersion }

  - kind: PodDisruptionBudget.policy
    shortNames: pdb
    references:
      - { type: PROTECTS, kind: Pod, selector: .spec.selector }

podSpec:
  - type: USES_CONFIGMAP
    at: containers|initContainers|ephemeralContainers[].envFrom[].configMapRef
    kind: ConfigMap
    optional: .optional
    use: env
  - type: USES_CONFIGMAP
    at: containers|initContainers|ephemeralContainers[].env[].valueFrom.configMapKeyRef
    kind: ConfigMap
    key: .key
    optional: .optional
    use: env
  - type: USES_CONFIGMAP
    at: volumes[].configMap
    kind: ConfigMap
    key: .items[].key
    optional: .optional
    use: mount
  - type: USES_CONFIGMAP
    at: volumes[].projected.sources[].configMap
    kind: ConfigMap
    key: .items[].key
    optional: .optional
    use: mount

  - type: USES_SECRET
    at: containers|initContainers|ephemeralContainers[].envFrom[].secretRef
    kind: Secret
    optional: .optional
    use: env
  - type: USES_SECRET
    at: containers|initContainers|ephemeralContainers[].env[].valueFrom.secretKeyRef
    kind: Secret
    key: .key
    optional: .optional
    use: env
  - type: USES_SECRET
    at: volumes[].secret
    kind: Secret
    name: .secretName
    key: .items[].key
    optional: .optional
    use: mount
  - type: USES_SECRET
    at: volumes[].projected.sources[].secret
    kind: Secret
    key: .items[].key
    optional: .optional
    use: mount
  - type: USES_SECRET
    at: volumes[].csi|azureFile|cephfs|cinder|flexVolume|iscsi|rbd|scaleIO|storageos
    kind: Secret
    name: [.nodePublishSecretRef.name, .secretName, .secretRef.name]
  # The kubelet goes on without a pull Secret that is missing, and the image may be public.
  - { type: USES_SECRET, at: "imagePullSecrets[]", kind: Secret, use: pull, ifAbsent: warning }

  - { type: CONNECTS_TO, at: "containers|initContainers[].env[]", hosts: .value }
  - { type: CONNECTS_TO, at: "containers|initContainers[].command|args[]", hosts: . }

  - type: MOUNTS_VOLUME
    at: "volumes[].persistentVolumeClaim"
    kind: PersistentVolumeClaim
    name: .claimName
  - type: USES_PROVIDER
    at: volumes[].csi.volumeAttributes.secretProviderClass
    kind: SecretProviderClass
    name: .
  - { type: USES_SERVICEACCOUNT, kind: ServiceAccount, name: [.serviceAccountName, .serviceAccount, default] }
  - { type: USES_CLASS, at: priorityClassName, kind: PriorityClass, name: . }
  - { type: USES_CLASS, at: runtimeClassName, kind: RuntimeClass, name: . }
  - type: USES_CLASS
    at: volumes[].ephemeral.volumeClaimTemplate.spec.storageClassName
    kind: StorageClass
    name: .
    ifAbsent: warning
  - type: USES_DEVICE
    at: resourceClaims[].resourceClaimName
    kind: ResourceClaim.resource.k8s.io
    name: .
  - type: USES_DEVICE
    at: resourceClaims[].resourceClaimTemplateName
    kind: ResourceClaimTemplate.resource.k8s.io
    name: .
  - { type: RUNS_ON, at: nodeName, kind: Node, name: . }
