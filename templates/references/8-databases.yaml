# Operators of databases and queues: the Secrets, Services and pods that applications count on.
version: 1

kinds:
  - kind: Cluster.postgresql.cnpg.io
    pods:
      labels: .spec.inheritedMetadata.labels
      addedLabels: { cnpg.io/cluster: .metadata.name, cnpg.io/podRole: instance }
      generatedLabels: { cnpg.io/instanceName: "{.metadata.name}-#", cnpg.io/instanceRole: "*", role: "*" }
      ports: [postgresql, metrics, status]
    references:
      - { type: USES_SECRET, at: spec.bootstrap.initdb|recovery.secret, kind: Secret }
      - { type: USES_SECRET, at: spec.superuserSecret, kind: Secret }
    creates:
      - kind: Secret
        name: "{.metadata.name}-app"
        unless: { .spec.bootstrap.initdb|recovery.secret: "*" }
      - { kind: Secret, name: "{.metadata.name}-superuser", when: { .spec.enableSuperuserAccess: "true" } }
      - { kind: Secret, name: "{.metadata.name}-ca" }
      - { kind: Secret, name: "{.metadata.name}-server" }
      - { kind: Secret, name: "{.metadata.name}-replication" }
      - { kind: ServiceAccount, name: .metadata.name }
      - { kind: Service, at: "spec.managed.services.additional[].serviceTemplate.metadata" }
      - { kind: Service, name: "{.metadata.name}-rw" }
      - { kind: Service, name: "{.metadata.name}-ro" }
      - { kind: Service, name: "{.metadata.name}-r" }

  - kind: Pooler.postgresql.cnpg.io
    pods:
      addedLabels: { cnpg.io/poolerName: .metadata.name, cnpg.io/cluster: .spec.cluster.name }
    creates:
      - { kind: Service, name: .metadata.name }

  - kind: PostgresCluster.postgres-operator.crunchydata.com
    creates:
      - { kind: Secret, name: "{.metadata.name}-pguser-{.metadata.name}", unless: { .spec.users: "*" } }
      - { kind: Secret, name: "{$.metadata.name}-pguser-{.name}", at: "spec.users[]" }
      - { kind: Secret, name: "{.metadata.name}-cluster-cert" }
      - { kind: Service, name: "{.metadata.name}-primary" }
      - { kind: Service, name: "{.metadata.name}-replicas" }
      - { kind: Service, name: "{.metadata.name}-pgbouncer", when: { .spec.proxy.pgBouncer: "*" } }

  # Its ports are named after its listeners, so any is accepted.
  - kind: Kafka.kafka.strimzi.io
    pods:
      labels: [.metadata.labels, .spec.kafka.template.pod.metadata.labels]
      addedLabels:
        strimzi.io/cluster: .metadata.name
        strimzi.io/kind: Kafka
        app.kubernetes.io/name: kafka
        app.kubernetes.io/instance: .metadata.name
      generatedLabels:
        strimzi.io/name: "{.metadata.name}-*"
        strimzi.io/component-type: "*"
        strimzi.io/pool-name: "*"
        strimzi.io/broker-role: "*"
        strimzi.io/controller-role: "*"
    creates:
      - { kind: Secret, name: "{.metadata.name}-cluster-ca-cert" }
      - { kind: Secret, name: "{.metadata.name}-clients-ca-cert" }
      - { kind: Service, name: "{.metadata.name}-kafka-bootstrap" }
      - { kind: Service, name: "{.metadata.name}-kafka-brokers" }

  - kind: KafkaUser.kafka.strimzi.io
    creates:
      - { kind: Secret, name: .metadata.name }

  - kind: Elasticsearch.elasticsearch.k8s.elastic.co
    creates:
      - { kind: Secret, name: "{.metadata.name}-es-elastic-user", keys: elastic }
      - { kind: Secret, name: "{.metadata.name}-es-http-certs-public" }
      - { kind: Service, name: "{.metadata.name}-es-http" }
      - { kind: Service, name: "{.metadata.name}-es-internal-http" }
      - { kind: Service, name: "{.metadata.name}-es-transport" }

  - kind: Kibana.kibana.k8s.elastic.co
    creates:
      - { kind: Service, name: "{.metadata.name}-kb-http" }

  # Each plugin adds ports, so any is accepted.
  - kind: RabbitmqCluster.rabbitmq.com
    pods:
      labels: .spec.override.statefulSet.spec.template.metadata.labels
      addedLabels: &rabbitmq-labels
        app.kubernetes.io/name: .metadata.name
        app.kubernetes.io/component: rabbitmq
        app.kubernetes.io/part-of: rabbitmq
    creates:
      - { kind: Secret, name: "{.metadata.name}-default-user" }
      - { kind: Service, name: .metadata.name, labels: *rabbitmq-labels }
      - { kind: Service, name: "{.metadata.name}-nodes" }
