name: workers
version: 1.0.0
rego_api: v1
kubeatlas: ">= 1.0.0"
description: Edges for a made-up Worker kind, and for a depends-on annotation on any object.
modules:
  - name: queues
    file: queues.rego
    entrypoint: data.kubeatlas.rules.workers.queues.derive
    match: { group: example.com, kind: Worker }
  - name: depends-on
    file: depends-on.rego
    entrypoint: data.kubeatlas.rules.workers.depends_on.derive
    match: { group: "", kind: "" }
