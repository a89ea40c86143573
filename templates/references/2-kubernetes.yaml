# The other kinds of Kubernetes itself, and the objects that every cluster has.
version: 1

kinds:
  # Configuration

  - kind: ConfigMap
    shortNames: cm
    keys: .data|binaryData
    references:
      - { type: CONNECTS_TO, hosts: .data.* }
    creates:
      - when: { '.metadata.labels["config.openshift.io/inject-trusted-cabundle"]': "true" }
        kind: ConfigMap
        name: .metadata.name
        keys: ca-bundle.crt
        onlyAddsKeys: true
      - when: { '.metadata.annotations["service.beta.openshift.io/inject-cabundle"]': "true" }
        kind: ConfigMap
        name: .metadata.name
        keys: service-ca.crt
        onlyAddsKeys: true

  - kind: Secret
    keys: .data|stringData
    references:
      # The token controller deletes a token whose account does not exist.
      - type: BELONGS_TO
        at: metadata.annotations["kubernetes.io/service-account.name"]
        when: { $.type: kubernetes.io/service-account-token }
        kind: ServiceAccount
        name: .
    creates:
      - when: { .type: kubernetes.io/service-account-token }
        kind: Secret
        name: .metadata.name
        keys: [token, ca.crt, namespace]
        onlyAddsKeys: true

  # Network

  - kind: Service
    shortNames: svc
    ports: .spec.ports[].port|name
    references:
      - type: SELECTS
        unless: { .spec.type: ExternalName }
        kind: Pod
        selector: .spec.selector
        ifEmpty: none
        portName: .spec.ports[].targetPort
      - { type: CONNECTS_TO, when: { .spec.type: ExternalName }, hosts: .spec.externalName }
    creates:
      - at: metadata.annotations["service.beta.openshift.io/serving-cert-secret-name"]
        kind: Secret
        name: .
        keys: [tls.crt, tls.key]
      # An ExternalName Service is a DNS alias, and any port passes through it.
      - when: { .spec.type: ExternalName }
        kind: Service
        name: .metadata.name
        onlyAddsKeys: true

  - kind: Ingress.networking.k8s.io
    shortNames: ing
    references:
      - type: ROUTES_TO
        at: spec.rules[].http.paths[].backend.service
        unless: { .port.name: use-annotation } # an action of the AWS load balancer
        kind: Service
        port: .port.number|name
      - type: ROUTES_TO
        at: spec.defaultBackend.service
        unless: { .port.name: use-annotation }
        kind: Service
        port: .port.number|name
      - { type: SERVES, at: "spec.rules[].http.paths[].backend.resource", kind: .kind, group: .apiGroup }
      - { type: SERVES, at: spec.defaultBackend.resource, kind: .kind, group: .apiGroup }
      - { type: USES_SECRET, at: "spec.tls[]", kind: Secret, name: .secretName }
      - type: USES_SECRET
        at: metadata.annotations["nginx.ingress.kubernetes.io/auth-secret|nginx.ingress.kubernetes.io/auth-tls-secret"]
        kind: Secret
        name: .
        nameFormat: namespace/name
      # Some controllers serve a class name that has no object.
      - { type: USES_CLASS, kind: IngressClass, name: .spec.ingressClassName, ifAbsent: warning }

  - kind: NetworkPolicy.networking.k8s.io
    shortNames: netpol
    references:
      # No selector means every pod. A policy for a part that is switched off breaks nothing.
      - { type: SELECTS_NP, kind: Pod, selector: [.spec.podSelector, ""], ifAbsent: warning }
      - type: ALLOWS_FROM
        at: spec.ingress[].from[]
        matcher: network-peer
        ifAbsent: ignore
      - type: ALLOWS_TO
        at: spec.egress[].to[]
        matcher: network-peer
        ifAbsent: ignore

  # Storage. A class name needs no object when it only pairs a claim with a volume.

  - kind: PersistentVolumeClaim
    shortNames: pvc
    references:
      - { type: BINDS_VOLUME, kind: PersistentVolume, name: .spec.volumeName }
      # A claim needs its source only until it is bound. Snapshots are usually taken outside the app.
      - type: COPIES_FROM
        at: spec.dataSource|dataSourceRef
        when: { .kind: PersistentVolumeClaim }
        kind: PersistentVolumeClaim
        namespace: .namespace
        optional: $.spec.volumeName
      - type: COPIES_FROM
        at: spec.dataSource|dataSourceRef
        unless: { .kind: PersistentVolumeClaim }
        kind: .kind
        group: .apiGroup
        namespace: .namespace
        optional: $.spec.volumeName
        ifAbsent: warning
      - { type: USES_CLASS, kind: StorageClass, name: .spec.storageClassName, ifAbsent: warning }

  - kind: PersistentVolume
    shortNames: pv
    supplied: true
    references:
      - { type: USES_CLASS, kind: StorageClass, name: .spec.storageClassName, ifAbsent: warning }
      - type: RESERVED_FOR
        at: spec.claimRef
        kind: PersistentVolumeClaim
        namespace: .namespace
        optional: $.status.phase # a released volume outlives its claim
      - { type: USES_SECRET, at: spec.csi.*SecretRef, kind: Secret, namespace: .namespace }

  # Access

  - kind: ServiceAccount
    shortNames: sa
    references:
      - { type: USES_SECRET, at: "imagePullSecrets[]", kind: Secret, use: pull, ifAbsent: warning }
      - { type: USES_SECRET, at: "secrets[]", kind: Secret, ifAbsent: warning }
      - type: BINDS_PLATFORM_IDENTITY
        at: metadata.annotations["eks.amazonaws.com/role-arn"]
        kind: IAMRole
        namespace: _external
        name: .
        ifAbsent: ignore
      - type: BINDS_PLATFORM_IDENTITY
        at: metadata.annotations["iam.gke.io/gcp-service-account"]
        kind: GCPServiceAccount
        namespace: _external
        name: .
        ifAbsent: ignore
      - type: BINDS_PLATFORM_IDENTITY
        at: metadata.labels|annotations["azure.workload.identity/client-id"]
        kind: AADManagedIdentity
        namespace: _external
        name: .
        ifAbsent: ignore

  - kind: [RoleBinding.rbac.authorization.k8s.io, ClusterRoleBinding.rbac.authorization.k8s.io]
    references:
      - { type: BINDS_ROLE, at: roleRef, when: { .kind: Role }, kind: Role }
      - { type: BINDS_ROLE, at: roleRef, when: { .kind: ClusterRole }, kind: ClusterRole }
      - type: BINDS_SUBJECT
        at: subjects[]
        when: { .kind: ServiceAccount }
        kind: ServiceAccount
        namespace: .namespace
        # Kubernetes ships bindings for controllers that a cluster may not run.
        optional: $.metadata.labels["kubernetes.io/bootstrapping"]
      - type: BINDS_SUBJECT
        at: "subjects[]"
        when: { .kind: [User, Group] }
        kind: .kind
        ifAbsent: ignore

  - kind: Role.rbac.authorization.k8s.io

  - kind: ClusterRole.rbac.authorization.k8s.io
    references:
      - type: AGGREGATES
        at: aggregationRule.clusterRoleSelectors[]
        kind: ClusterRole
        selector: .
        ifAbsent: ignore

  - kind: [User.rbac.authorization.k8s.io, Group.rbac.authorization.k8s.io]
    clusterScoped: true

  # Extensions of the API server

  - kind:
      - MutatingWebhookConfiguration.admissionregistration.k8s.io
      - ValidatingWebhookConfiguration.admissionregistration.k8s.io
    applyLast: true
    references:
      - type: CALLS
        at: webhooks[].clientConfig.service
        kind: Service
        namespace: .namespace
        port: [.port, 443]

  - kind: APIService.apiregistration.k8s.io
    applyLast: true
    references:
      - { type: CALLS, at: spec.service, kind: Service, namespace: .namespace, port: [.port, 443] }

  - kind: ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io
    references:
      - type: USES_POLICY
        kind: ValidatingAdmissionPolicy.admissionregistration.k8s.io
        name: .spec.policyName
      - type: USES_PARAMETER
        at: spec.paramRef
        unless: { .parameterNotFoundAction: Allow }
        matcher: policy-parameter
      - type: USES_PARAMETER
        at: spec.paramRef
        when: { .parameterNotFoundAction: Allow }
        matcher: policy-parameter
        ifAbsent: ignore

  - kind: CustomResourceDefinition.apiextensions.k8s.io
    shortNames: [crd, crds]
    references:
      - type: CALLS
        at: spec.conversion.webhook.clientConfig.service
        when: { $.spec.conversion.strategy: Webhook }
        kind: Service
        namespace: .namespace
        port: [.port, 443]

  # What an administrator supplies

  - { kind: Namespace, shortNames: ns, supplied: true }
  - { kind: Node, shortNames: "no", supplied: true }
  - { kind: StorageClass.storage.k8s.io, shortNames: sc, supplied: true }
  - { kind: PriorityClass.scheduling.k8s.io, shortNames: pc, supplied: true }
  - { kind: [RuntimeClass.node.k8s.io, IngressClass.networking.k8s.io], supplied: true }

builtIn:
  - { kind: ServiceAccount, name: default }
  - { kind: ConfigMap, name: kube-root-ca.crt, keys: ca.crt }
  - { kind: Namespace, name: [default, kube-system, kube-public, kube-node-lease] }
  - { kind: ClusterRole.rbac.authorization.k8s.io, name: [cluster-admin, admin, edit, view, "system:*"] }
  - { kind: PriorityClass.scheduling.k8s.io, name: [system-cluster-critical, system-node-critical] }
  - kind: Service
    namespace: default
    name: kubernetes
    ports: [443, https]
    labels: { component: apiserver, provider: kubernetes }
  - kind: Role.rbac.authorization.k8s.io
    namespace: kube-system
    name: [extension-apiserver-authentication-reader, "system:*"]
  - { kind: User.rbac.authorization.k8s.io, name: "*" }
  - { kind: Group.rbac.authorization.k8s.io, name: "*" }
