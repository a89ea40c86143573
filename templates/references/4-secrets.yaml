# Controllers that make or copy Secrets.
version: 1

kinds:
  - kind: Certificate.cert-manager.io
    shortNames: [cert, certs]
    references:
      - type: ISSUED_BY
        at: spec.issuerRef
        unless: { .group: "*" }
        kind: [.kind, Issuer]
        group: cert-manager.io
      - type: ISSUED_BY
        at: spec.issuerRef
        when: { .group: cert-manager.io }
        kind: [.kind, Issuer]
        group: cert-manager.io
      # Another group is an external issuer, whose scope is not known.
      - type: ISSUED_BY
        at: spec.issuerRef
        when: { .group: "*" }
        unless: { .group: cert-manager.io }
        kind: [.kind, Issuer]
        group: .group
        ifAbsent: ignore
      - { type: USES_SECRET, at: spec.keystores.*.passwordSecretRef, kind: Secret, key: .key }
    creates:
      - kind: Secret
        name: .spec.secretName
        keys: [tls.crt, tls.key, ca.crt]
        keysUnknown: .spec.keystores|additionalOutputFormats
      - when:
          '.spec.secretTemplate.annotations["reflector.v1.k8s.emberstack.com/reflection-auto-enabled"]': "true"
        kind: Secret
        name: .spec.secretName
        namespace: "*"

  - kind: Issuer.cert-manager.io
    references:
      - { type: USES_SECRET, kind: Secret, name: .spec.ca.secretName }
      - { type: USES_SECRET, at: spec.vault.**.*ecretRef, kind: Secret, key: .key }
      - { type: USES_SECRET, at: "spec.acme.solvers[].**.*SecretRef", kind: Secret, key: .key }
      - { type: USES_SECRET, at: spec.acme.externalAccountBinding.keySecretRef, kind: Secret, key: .key }
    creates:
      - { at: spec.acme.privateKeySecretRef, kind: Secret }

  # Its Secrets lie in a namespace that is set on the controller. This is the usual one.
  - kind: ClusterIssuer.cert-manager.io
    supplied: true
    references:
      - type: USES_SECRET
        kind: Secret
        name: .spec.ca.secretName
        namespace: cert-manager
        ifAbsent: warning
      - type: USES_SECRET
        at: spec.vault.**.*ecretRef
        kind: Secret
        namespace: cert-manager
        key: .key
        ifAbsent: warning
      - type: USES_SECRET
        at: spec.acme.solvers|externalAccountBinding.**.*SecretRef
        kind: Secret
        namespace: cert-manager
        key: .key
        ifAbsent: warning
    creates:
      - { at: spec.acme.privateKeySecretRef, kind: Secret, namespace: cert-manager }

  - kind:
      - MutatingWebhookConfiguration.admissionregistration.k8s.io
      - ValidatingWebhookConfiguration.admissionregistration.k8s.io
      - APIService.apiregistration.k8s.io
    references:
      - type: TRUSTS
        at: metadata.annotations["cert-manager.io/inject-ca-from"]
        kind: Certificate
        name: .
        nameFormat: namespace/name

  - kind: Bundle.trust.cert-manager.io
    creates:
      - { at: spec.target.configMap, kind: ConfigMap, name: $.metadata.name, namespace: "*" }
      - { at: spec.target.secret, kind: Secret, name: $.metadata.name, namespace: "*" }

  - kind: [Ingress.networking.k8s.io, Gateway.gateway.networking.k8s.io]
    references:
      - type: ISSUED_BY
        at: metadata.annotations["cert-manager.io/issuer"]
        unless: { '$.metadata.annotations["cert-manager.io/issuer-kind|cert-manager.io/issuer-group"]': "*" }
        kind: Issuer
        name: .
      - type: ISSUED_BY
        at: 'metadata.annotations["cert-manager.io/cluster-issuer"]'
        kind: ClusterIssuer
        name: .
    creates:
      - at: spec.tls[].secretName
        when: { '$.metadata.annotations["kubernetes.io/tls-acme"]': "true" }
        kind: Secret
        name: .
      - at: spec.tls[].secretName
        when: { '$.metadata.annotations["cert-manager.io/issuer|cert-manager.io/cluster-issuer"]': "*" }
        kind: Secret
        name: .
      - at: spec.listeners[].tls.certificateRefs[]
        when: { '$.metadata.annotations["cert-manager.io/issuer|cert-manager.io/cluster-issuer"]': "*" }
        kind: Secret

  - kind: ExternalSecret.external-secrets.io
    shortNames: es
    references:
      - type: USES_PROVIDER
        at: spec.secretStoreRef
        kind: [.kind, SecretStore]
        group: external-secrets.io
    creates:
      - unless: { .spec.target.creationPolicy: [Merge, None] }
        kind: Secret
        name: [.spec.target.name, .metadata.name]
        keys: .spec.data[].secretKey
        keysUnknown: [.spec.dataFrom, .spec.target.template]
      - when: { .spec.target.creationPolicy: Merge }
        kind: Secret
        name: [.spec.target.name, .metadata.name]
        keys: .spec.data[].secretKey
        keysUnknown: [.spec.dataFrom, .spec.target.template]
        onlyAddsKeys: true

  - kind: ClusterExternalSecret.external-secrets.io
    shortNames: ces
    creates:
      - kind: Secret
        name: [.spec.externalSecretSpec.target.name, .spec.externalSecretName, .metadata.name]
        namespace: "*"

  - kind: SecretStore.external-secrets.io
    shortNames: ss
    references:
      - { type: USES_SECRET, at: spec.provider.**.*ecretRef, kind: Secret, key: .key }
      - { type: USES_SERVICEACCOUNT, at: spec.provider.**.serviceAccountRef, kind: ServiceAccount }

  # With no namespace, its references mean that of each ExternalSecret.
  - kind: ClusterSecretStore.external-secrets.io
    shortNames: css
    supplied: true
    references:
      - type: USES_SECRET
        at: spec.provider.**.*ecretRef
        when: { .namespace: "*" }
        kind: Secret
        namespace: .namespace
        key: .key
      - type: USES_SERVICEACCOUNT
        at: spec.provider.**.serviceAccountRef
        when: { .namespace: "*" }
        kind: ServiceAccount
        namespace: .namespace

  # Reflector copies these into other namespaces.
  - kind: Secret
    creates:
      - when: &reflected
          '.metadata.annotations["reflector.v1.k8s.emberstack.com/reflection-auto-enabled"]': "true"
        kind: Secret
        name: .metadata.name
        namespace: "*"
        keys: .data|stringData
  - kind: ConfigMap
    creates:
      - { when: *reflected, kind: ConfigMap, name: .metadata.name, namespace: "*", keys: .data|binaryData }

  - kind: SealedSecret.bitnami.com
    creates:
      - { kind: Secret, name: .metadata.name, keys: [.spec.encryptedData, .spec.template.data] }

  - kind: SecretProviderClass.secrets-store.csi.x-k8s.io
    creates:
      - { at: "spec.secretObjects[]", kind: Secret, name: .secretName, keys: ".data[].key" }

  - kind:
      - VaultStaticSecret.secrets.hashicorp.com
      - VaultDynamicSecret.secrets.hashicorp.com
      - VaultPKISecret.secrets.hashicorp.com
    creates:
      - { at: spec.destination, when: { .create: "true" }, kind: Secret }
      - { at: spec.destination, unless: { .create: "true" }, kind: Secret, onlyAddsKeys: true }

  - kind: OnePasswordItem.onepassword.com
    creates:
      - { kind: Secret, name: .metadata.name }

  - kind: SopsSecret.isindir.github.com
    creates:
      # sops may have encrypted the name too.
      - { at: "spec.secretTemplates[]", unless: { .name: "ENC[*" }, kind: Secret, keys: .data|stringData }
