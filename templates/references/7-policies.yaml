# Gatekeeper and Kyverno. A policy that matches nothing is not broken.
version: 1

kinds:
  - kind: "*.constraints.gatekeeper.sh"
    references:
      - { type: ENFORCES, matcher: gatekeeper, ifAbsent: ignore }

  - kind: [ClusterPolicy.kyverno.io, Policy.kyverno.io]
    references:
      - { type: ENFORCES, at: "spec.rules[]", when: { .validate: "*" }, matcher: kyverno, ifAbsent: ignore }

  - kind: ClusterPolicy.kyverno.io
    creates:
      - { at: "spec.rules[].generate", when: { .kind: Secret }, kind: Secret, namespace: "*" }
      - { at: "spec.rules[].generate", when: { .kind: ConfigMap }, kind: ConfigMap, namespace: "*" }

  - kind: [PolicyReport.wgpolicyk8s.io, ClusterPolicyReport.wgpolicyk8s.io]
    references:
      - { type: REPORTS_ON, at: scope, kind: .kind, apiVersion: .apiVersion, ifAbsent: ignore }
      - type: REPORTS_ON
        at: "results[].resources[]"
        kind: .kind
        apiVersion: .apiVersion
        ifAbsent: ignore
