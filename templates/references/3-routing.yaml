# Gateway API, Istio, Traefik and OpenShift routes. A bare `Gateway` means the first kind of that name.
version: 1

kinds:
  - kind: Gateway.gateway.networking.k8s.io
    shortNames: gtw
    ports: .spec.listeners[].port|name
    references:
      - { type: USES_CLASS, kind: GatewayClass, name: .spec.gatewayClassName }
      - type: USES_SECRET
        at: spec.listeners[].tls.certificateRefs[]
        kind: [.kind, Secret]
        group: .group
        namespace: .namespace
        needsGrant: true
    creates:
      - when: { .spec.gatewayClassName: istio }
        kind: Deployment
        name: "{.metadata.name}-istio"
        labels: &gateway-labels
          gateway.networking.k8s.io/gateway-name: .metadata.name
          istio.io/gateway-name: .metadata.name
      - when: { .spec.gatewayClassName: istio }
        kind: Service
        name: "{.metadata.name}-istio"
        labels: *gateway-labels

  - { kind: GatewayClass.gateway.networking.k8s.io, shortNames: gc, supplied: true }
  - { kind: ReferenceGrant.gateway.networking.k8s.io, shortNames: refgrant }

  - kind:
      - HTTPRoute.gateway.networking.k8s.io
      - GRPCRoute.gateway.networking.k8s.io
      - TCPRoute.gateway.networking.k8s.io
      - TLSRoute.gateway.networking.k8s.io
      - UDPRoute.gateway.networking.k8s.io
    references:
      - type: ATTACHED_TO
        at: spec.parentRefs[]
        kind: [.kind, Gateway]
        group: .group
        namespace: .namespace
        port: .port
        portName: .sectionName
      - type: ROUTES_TO
        at: spec.rules[].backendRefs[]
        kind: [.kind, Service]
        group: .group
        namespace: .namespace
        port: .port
        needsGrant: true
      - type: MIRRORS_TO
        at: spec.rules[].**.requestMirror.backendRef
        kind: [.kind, Service]
        group: .group
        namespace: .namespace
        port: .port
        needsGrant: true

  - kind: VirtualService.networking.istio.io
    shortNames: vs
    references:
      - type: ATTACHED_TO
        at: spec.gateways[]
        unless: { .: mesh }
        kind: Gateway.networking.istio.io
        name: .
        nameFormat: istio-gateway
      - type: ROUTES_TO
        at: spec.http|tcp|tls[].route[].destination
        kind: Service
        name: .host
        nameFormat: host
        port: .port.number
      - { type: MIRRORS_TO, at: "spec.http[].mirror", kind: Service, name: .host, nameFormat: host }
      - type: MIRRORS_TO
        at: "spec.http[].mirrors[].destination"
        kind: Service
        name: .host
        nameFormat: host
      - { type: ROUTES_TO, at: "spec.http[].delegate", kind: VirtualService, namespace: .namespace }
      - { type: USES_SUBSET, at: "spec.http|tcp|tls[].route[].destination", matcher: istio-subset }

  - kind: DestinationRule.networking.istio.io
    shortNames: dr
    references:
      - { type: CONFIGURES, kind: Service, name: .spec.host, nameFormat: host }

  - kind: Gateway.networking.istio.io
    shortNames: gw
    references:
      - { type: CONFIGURES, kind: Pod, selector: .spec.selector, anyNamespace: true }
      - { type: USES_SECRET, at: "spec.servers[].tls.credentialName", matcher: istio-credential }

  # In the root namespace, these select pods everywhere.
  - kind:
      - AuthorizationPolicy.security.istio.io
      - PeerAuthentication.security.istio.io
      - RequestAuthentication.security.istio.io
    references:
      - type: CONFIGURES
        unless: { .metadata.namespace: istio-system }
        kind: Pod
        selector: .spec.selector
        ifAbsent: warning

  - kind: ServiceEntry.networking.istio.io
    shortNames: se
    creates:
      - { at: "spec.hosts[]", kind: Service, name: ., nameFormat: host }

  - kind: IngressRoute.traefik.io
    references:
      - type: ROUTES_TO
        at: spec.routes[].services[]
        unless: { .kind: TraefikService, .name: "*@*" } # `api@internal` belongs to another provider
        kind: Service
        namespace: .namespace
        port: .port
      - { type: USES_SECRET, at: spec.tls, kind: Secret, name: .secretName }

  - kind: Route.route.openshift.io
    references:
      - { type: ROUTES_TO, at: spec.to, kind: Service, portName: $.spec.port.targetPort }
      - { type: ROUTES_TO, at: "spec.alternateBackends[]", kind: Service, portName: $.spec.port.targetPort }
      - { type: USES_SECRET, at: spec.tls.externalCertificate, kind: Secret }

builtIn:
  - { kind: ConfigMap, name: istio-ca-root-cert, keys: root-cert.pem }
  - { kind: ConfigMap, name: openshift-service-ca.crt, keys: service-ca.crt }
